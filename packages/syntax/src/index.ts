export { exportsOf } from './modules/exports';
export { type Import, importsOf } from './modules/imports';
export {
  argumentsOf,
  calleeOf,
  isCall,
  isFunction,
  isLiteral,
  isMember,
  isName,
  isSequence,
  isStatement,
  isString,
  KINDS,
  namesOf,
  stringOf,
  unwrap,
} from './tree/kinds';
export { SyntaxNode } from './tree/node';
export { familyOf, type Family, parse } from './tree/parse';
export type { Source } from './tree/node';
export { keyOf } from './tree/key';
export { isValue, roleOf } from './tree/roles';
export { diffTrees, findPartner, type NodeChange, type TreeDiff } from './diff/diff-trees';
export { elementsOf, isChainLink } from './rewrite/lists';
export { type Bindings, type Match, matchPattern, type Span } from './rewrite/match';
export { escapePattern, type Token, tokensOf } from './rewrite/pattern';
export { fillPattern, type Piece } from './rewrite/fill';
export { type Rewrite, splice } from './rewrite/splice';
export { addImport, dropImport, type WantedImport } from './modules/edit-imports';
export { followImportHabits } from './modules/habits';
export { findOrder, listRemovals } from './modules/specifier-lists';
export { dropUnusedImports } from './modules/unused';
export { applyRewrites } from './rewrite/apply';
export { findBinding, findWords, isVariable, listUses, listVariables, scopeOfBinding } from './tree/scopes';
export { blank, codeFamilyOf, extractScripts, isComponent, markupOf, parseCode } from './tree/components';
