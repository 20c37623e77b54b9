import type { TaskOutline } from '../journal/events';
import type { EngineTask } from '../task';
import { Session } from './session';

export function outlineOf(tasks: readonly EngineTask[], session: Session): TaskOutline[] {
  return tasks.map(({ id, description, type, tags, needs, role, timeoutMs }) => {
    const outline: TaskOutline = { id };
    if (description) outline.description = session.storage ? session.scrubber.text(description) : description;
    if (timeoutMs) outline.timeoutMs = timeoutMs;
    return Object.assign(outline, type && { type }, tags && { tags }, needs && { needs }, role && { role });
  });
}
