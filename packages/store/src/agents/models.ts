export const modelAgents = [] as const;
