// Asks the compiler which change some names stand for.
import { groupBy } from '#disk';
import { type Source, stringOf, type SyntaxNode } from '#syntax';
import type { NameRequest, ProgramScope } from '#types';
import { findLoad } from '../code/loads';
import { type Finding, isRenamedMember, judgeMeaning } from './meanings';
import { appendProbes } from './probes';
import type { Search } from './searches';
import { isWorthListing } from './untyped';
import type { View } from './view';

export type Texts = ReadonlyMap<string, string | null>;

interface AskedName {
  name: SyntaxNode;
  searches: Search[];
  isKey: boolean;
}

/** Installed packages are read only for the names that may need them. */
export async function askCompiler<Asked extends AskedName>(
  asked: Asked[],
  texts: Texts,
  view: View,
): Promise<Map<Asked, Finding | undefined>> {
  const scope = view.chooseScope(asked.flatMap(({ searches }) => searches.map(({ change }) => change)));
  const findings = await judgeNames(asked, texts, scope, view);
  if (scope === 'whole') return findings;
  const open = asked.filter((found) => mayNeedPackages(findings.get(found), found.name));
  return new Map([...findings, ...(await judgeNames(open, texts, 'whole', view))]);
}

async function judgeNames<Asked extends AskedName>(
  asked: Asked[],
  texts: Texts,
  scope: ProgramScope,
  view: View,
): Promise<Map<Asked, Finding | undefined>> {
  const questions = [...groupBy(asked, ({ name }) => name.source)].map(([source, ofFile]) => ({
    ofFile,
    ...writeQuestion(source, ofFile),
  }));
  const probed = questions.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text] as const]));
  const answers = await view.resolve(questions, new Map([...texts, ...probed]), scope);
  return new Map(
    questions.flatMap(({ path, ofFile }) =>
      ofFile.map((found, index) => {
        const changes = found.searches.map(({ change }) => change);
        return [found, judgeMeaning(answers.get(path)?.[index], found.name, changes)] as const;
      }),
    ),
  );
}

/** What a call such as `require` gives has no type, or the type that is written for it. An import of the name has its own. */
function writeQuestion({ path, text }: Source, asked: AskedName[]) {
  const loaded = asked.flatMap(({ searches, name }) => {
    const isExport = searches.every(({ change }) => change.type === 'export');
    const specifier = isExport ? stringOf(findLoad(name)?.specifier) : undefined;
    return specifier === undefined ? [] : { node: name, name: name.text, specifier };
  });
  const probed = loaded.length > 0 ? appendProbes(path, text, loaded) : undefined;
  const names = asked.map(
    ({ isKey, searches, name }): NameRequest =>
      probed?.names[loaded.findIndex(({ node }) => node === name)] ?? {
        offset: name.start,
        isKey,
        neighbour: searches.find(({ change }) => isRenamedMember(change))?.change.after.name,
      },
  );
  return { path, names, text: probed?.text };
}

/** Without the packages, a name may lack a type that it has: it is a package's own, or one has handed a module on. */
function mayNeedPackages(finding: Finding | undefined, name: SyntaxNode): boolean {
  if (!finding?.isUntyped) return false;
  // No check would show that a call has been missed, if its arguments are of one type.
  if (finding.change.call) return true;
  return isWorthListing(name, finding.change) || /\bimport\s*[(*]/.test(name.source.text);
}
