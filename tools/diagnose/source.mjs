import { createJiti } from 'jiti';

/** The package from its TypeScript source, so that these scripts need no build. */
export const source = await createJiti(import.meta.url, { interopDefault: false }).import(
  '../../packages/diagnose/src/index.ts',
);
