export { plural as count } from '#diagnose';
export {
  formatBytes,
  formatDuration,
  labelOf,
  mark,
  nameSome,
  oneLine,
  PLAIN,
  type Style,
  styleFor,
  withoutCiCommands,
} from './style';
export { alignColumns, renderColumns } from './columns';
