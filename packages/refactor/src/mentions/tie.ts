// The evidence that a page is about a symbol, or about a namesake.
import { findBinding, findWords, importsOf, listVariables, type Source, type SyntaxNode } from '#syntax';
import { matchWord } from '../code/words';
import { OTHER_LANGUAGE, type Page } from './page';
import { declaresOwn, type Subject } from './subject';

/** `near` is a page about the symbol's library, and `unsure` one that may have a namesake as well. */
export type Tie = 'ours' | 'near' | 'foreign' | 'unsure' | undefined;
/** Whether something comes from the library. It is absent where that is not known. */
type Vote = boolean | undefined;

const HOLDER = /^((member|call|new)_expression|jsx_(opening|self_closing)_element|variable_declarator)$/;

export function findTie(page: Page, subject: Subject): Tie {
  const { path, code, examples, prose } = page;
  const { type, before, after } = subject.change;
  const name = before.owner ?? before.name;
  const isMember = type === 'member';
  const hasNamesake = (source: Source) =>
    isMember
      ? path !== after.path && declaresOwn(source, name)
      : subject.isRenamed && listVariables(source, name).length > 0;
  if (code && hasNamesake(code)) return 'foreign';

  const voteOnImports = (source: Source | undefined) =>
    (source ? importsOf(source) : [])
      .filter(({ bindings }) =>
        bindings.some(({ imported }) => imported === name || imported === (after.owner ?? after.name)),
      )
      .map(({ from }) => subject.isImportedBy(from, path));
  const ofCode = voteOnImports(code);
  const keys = examples.flatMap(({ source }) => (source && isMember ? findWords(source, subject.name) : []));
  const votes = [
    // The new name from another module says nothing of the old name.
    ...(isMember ? ofCode : ofCode.filter(Boolean)),
    ...examples.flatMap(({ source }) => voteOnImports(source)),
    ...keys.map((key) => traceKey(key, page, subject)),
  ];
  const isOurs = votes.includes(true) || path === after.path;
  if (votes.includes(false)) return isOurs ? 'unsure' : 'foreign';
  const isRedefined = examples.some(({ source, language, start, end }) =>
    source
      ? declaresOwn(source, name)
      : OTHER_LANGUAGE.test(`.${language}`) && matchWord(subject.name).test(prose.slice(start, end)),
  );
  if (isRedefined) return 'unsure';
  if (isOurs) return 'ours';
  return (ofCode.length > 0 || subject.isNear(page)) && !subject.isInOtherLanguage ? 'near' : undefined;
}

/** A key belongs to what it is read from or given to, or to the type of its variable. */
export function traceKey(key: SyntaxNode, page: Page, subject: Subject): Vote {
  const holder = key.ancestors.find(({ kind }) => HOLDER.test(kind));
  const head = holder?.kind === 'variable_declarator' ? holder.field('type') : holder?.named[0];
  const name = head && /(?:await |new |\()*([\w$]+)/.exec(head.text)?.[1];
  return name ? traceName(name, page, subject) : undefined;
}

/** An imported name, or a variable that the page makes from one. */
export function traceName(name: string, page: Page, subject: Subject): Vote {
  const { path, code, examples, prose } = page;
  const imports = [code, ...examples.map(({ source }) => source)].flatMap((source) =>
    source ? importsOf(source) : [],
  );
  const made = new RegExp(`${matchWord(name).source}\\s*[:=]\\s*(?:await |new )*([\\w$]+)`, 'g');
  const makers = [...prose.matchAll(made)].map(([, maker = '']) => maker);
  const votes = [name, ...makers].flatMap((word) => {
    const origins = imports.filter(({ bindings }) => bindings.some(({ local }) => local === word));
    if (origins.length > 0) return origins.map(({ from }) => subject.isLibrary(from, path));
    return code && path === subject.change.after.path && findBinding(word, code.root) ? true : [];
  });
  return votes.includes(false) ? false : votes.find(Boolean);
}
