export { AWAIT_CODES } from './await-codes';
export type {
  CompilerError,
  FileInHand,
  FixRequest,
  PlaceInfo,
  Reference,
  Span,
  StandIn,
  TscCall,
  TypeKind,
} from './questions';
export { Types } from './types';
