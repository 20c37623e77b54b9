export { plural as count } from '#diagnose';
export {
  abridge,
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
