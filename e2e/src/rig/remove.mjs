import { rmSync } from 'node:fs';

export default function removeTemplates() {
  rmSync(process.env.E2E_TEMPLATES, { recursive: true, force: true });
}
