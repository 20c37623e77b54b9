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
