export { AWAIT_CODES } from './await-codes';
export type {
  CompilerError,
  FixRequest,
  Meaning,
  NameRequest,
  Place,
  ProgramScope,
  StandIn,
  TscCall,
} from './questions';
export { Types } from './types';
