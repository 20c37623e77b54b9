export { AWAIT_CODES } from './await-codes';
export type {
  CompilerError,
  FileInHand,
  FixRequest,
  Meaning,
  NameRequest,
  Place,
  PlaceInfo,
  Span,
  StandIn,
  TscCall,
  TypeKind,
} from './questions';
export { Types } from './types';
