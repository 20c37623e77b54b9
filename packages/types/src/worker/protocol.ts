// The messages between the worker and its parent.
import type {
  CompilerError,
  FixRequest,
  Installation,
  Meaning,
  NameRequest,
  PlaceInfo,
  ProgramScope,
  Span,
  StandIn,
  TscCall,
} from '../questions';

export type Question =
  | { type: 'describe'; path: string; spans: Span[] }
  | { type: 'resolve'; path: string; names: NameRequest[]; scope: ProgramScope }
  | { type: 'file-errors'; path: string }
  | { type: 'errors'; path: string; call: TscCall }
  | { type: 'fix'; path: string; fixes: FixRequest[] };

export interface Answers {
  describe: (PlaceInfo | undefined)[];
  resolve: Meaning[];
  'file-errors': CompilerError[];
  errors: CompilerError[];
  fix: string;
}

export type Answer = Answers[Question['type']] | undefined;

export interface Request {
  addressed: { question: Question; typescript?: Installation }[];
  standIns: StandIn[];
}

export interface Reply {
  answers: Answer[];
  /** Why some questions have no answer. */
  problems: string[];
}
