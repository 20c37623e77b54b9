import { executorsFor } from '../perform';

const executors = executorsFor({ proposeOnly: true });

export const { batch } = executors;
export default executors.single;
