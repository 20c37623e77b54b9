// From verified edits to rules. Each rule must reproduce the example that it comes from.
import {
  escapePattern,
  familyOf,
  keyOf,
  type NodeChange,
  parse,
  type Source,
  type SyntaxNode,
} from '#syntax';
import { firstLineOf, wordsIn } from '../message';
import { placeRule } from '../place';
import { blankRule, type Rule, type Site } from '../rule';
import { learnListRule } from './each';
import { type Anchored, type Example, splitIntoExamples } from './examples';
import { generalise, mergeEqual } from './generalise';
import { abstractExample } from './holes';
import { compareImports, findSteps, type ImportChanges } from './steps';
import { spanOfNew, writeRule } from './write';

const MOST_FILES = 40;
const MOST_SITES = 60;

export interface MendedFile {
  /** From the top of the working tree. */
  path: string;
  before: string;
  after: string;
  /** All the errors that it had. */
  sites: readonly Site[];
}

interface Taught {
  example: Example;
  nested: Map<SyntaxNode, SyntaxNode>;
  rules: Rule[];
}

export function learnRules(files: readonly MendedFile[]): Rule[] {
  const parsable = files.filter(({ path, sites }) => familyOf(path) && sites.length > 0).slice(0, MOST_FILES);
  const taught = parsable.flatMap(teachFromFile);
  const own = mergeEqual(taught.flatMap(({ rules }) => rules));
  const isRefuted = (rule: Rule) =>
    taught.some((one) => one.rules.length > 0 && reproduces(rule, one) === false);
  // The rule of one example alone stays even then: where two such disagree, they abstain together.
  return [
    ...own.filter((rule) => rule.each.length === 0 || !isRefuted(rule)),
    ...generalise(own).filter((rule) => !isRefuted(rule)),
  ];
}

function teachFromFile({ path, before, after, sites }: MendedFile): Taught[] {
  const [old, now] = [parse(path, before), parse(path, after)];
  if (!old || !now) return [];
  const anchored = sites.slice(0, MOST_SITES).flatMap((site) => anchor(site, old) ?? []);
  const imports = compareImports(old, now);
  const taught = teachFromNodes(old.root, now.root, anchored, imports);
  const unedited = anchored.filter((site) => !taught.some(({ example }) => example.site === site));
  return [...taught, ...unedited.flatMap((site) => teachImport(site, old, imports) ?? [])];
}

function teachFromNodes(
  old: SyntaxNode,
  now: SyntaxNode,
  sites: Anchored[],
  imports: ImportChanges,
): Taught[] {
  const { examples, loose } = splitIntoExamples(old, now, sites);
  return examples.flatMap((example) => {
    const taught = teach(example, sites, loose, imports);
    const inner = [...taught.nested].flatMap(([node, partner]) => {
      const own = sites.filter(
        (site) => site !== example.site && node.start <= site.offset && site.offset < node.end,
      );
      const isTaught = examples.some((other) => own.includes(other.site));
      return isTaught ? [] : teachFromNodes(node, partner, own, imports);
    });
    return [taught, ...inner];
  });
}

function teach(example: Example, sites: Anchored[], loose: NodeChange[], imports: ImportChanges): Taught {
  const language = familyOf(example.old.source.path) as Rule['language'];
  const abstraction = abstractExample(example, sites);
  const specific = abstraction && writeRule(example, abstraction, language);
  const taught: Taught = { example, nested: abstraction?.nested ?? new Map(), rules: [] };
  if (!abstraction || !specific) return taught;
  const steps = findSteps(specific, example, abstraction, loose, imports);
  const rules = [specific, learnListRule(example, abstraction, language)].flatMap((rule) => {
    return rule ? { ...rule, ...steps, at: example.site.column === undefined ? undefined : rule.at } : [];
  });
  return { ...taught, rules: rules.filter((rule) => reproduces(rule, taught)) };
}

/** The error named something that only needed its import. */
function teachImport(site: Anchored, source: Source, { gained }: ImportChanges): Taught | undefined {
  const name = source.leafAt(site.offset);
  const imports = gained.filter(({ local }) => local === name.text && wordsIn(site.message).includes(local));
  if (imports.length === 0) return undefined;
  const pattern = escapePattern(name.text);
  const language = familyOf(source.path) as Rule['language'];
  const message = `${escapePattern(firstLineOf(site.message).replace(/\.? Did you mean.*|\.$/, ''))}$_`;
  const rule = {
    ...blankRule(),
    language,
    code: site.code,
    message,
    before: pattern,
    after: pattern,
    imports,
    examples: 1,
  };
  return { example: { old: name, now: [name], site, changes: [] }, nested: new Map(), rules: [rule] };
}

/** With no column, an error is at the first token of its line. */
function anchor(site: Site, source: Source): Anchored | undefined {
  const offset = site.line === undefined ? undefined : source.offsetAt(site.line, site.column);
  return offset === undefined ? undefined : { ...site, offset: source.leafAt(offset).start };
}

/** Gives nothing if the rule does not apply there. */
function reproduces(rule: Rule, { example, nested }: Taught): boolean | undefined {
  const { old, now, site } = example;
  const placed = placeRule(rule, old.source, site);
  if (!placed) return undefined;
  const edited = (start: number, end: number) => {
    const inner = [...nested]
      .filter(([node]) => start <= node.start && node.end <= end)
      .sort(([a], [b]) => b.start - a.start);
    return inner.reduce(
      (text, [node, partner]) =>
        text.slice(0, node.start - start) + partner.text + text.slice(node.end - start),
      old.source.text.slice(start, end),
    );
  };
  const { rewrite } = placed;
  if (rewrite.pieces.length === 0) return placed.match.node.start === old.start && now.length === 0;
  if (!old.contains(rewrite)) return false;
  const written = rewrite.pieces
    .map((piece) => (typeof piece === 'string' ? piece : edited(piece.start, piece.end)))
    .join('');
  const span = spanOfNew(example);
  const wanted = span ? (now[0] as SyntaxNode).source.text.slice(span.start, span.end) : '';
  const plain = (code: string) => keyOf(code).replace(/[();]/g, '');
  return plain(edited(old.start, rewrite.start) + written + edited(rewrite.end, old.end)) === plain(wanted);
}
