export const clientAgents = [] as const;
