// Imports that are added to a file only to ask the compiler where they lead.
import { extractScripts, isComponent } from '#syntax';

export interface Probe {
  specifier: string;
  /** Absent for a whole module. */
  name?: string;
}

export function appendProbes(
  path: string,
  text: string,
  probes: readonly Probe[],
): { text: string; names: { offset: number }[] } {
  let probed = `${text}${isComponent(path) ? `<script lang="${extractScripts(text).extension.slice(1)}">` : ''}\n;`;
  const names = probes.map(({ specifier, name }, index) => {
    const head = name === undefined ? `\nimport * as knack${index} from ` : '\nimport { ';
    const offset = probed.length + head.length;
    probed += `${head}${name === undefined ? '' : `${name} as knack${index} } from `}${JSON.stringify(specifier)};`;
    return { offset };
  });
  return { text: isComponent(path) ? `${probed}</script>` : probed, names };
}
