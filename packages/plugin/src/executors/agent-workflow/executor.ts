import { executorsFor } from '../perform';

const executors = executorsFor({ proposeOnly: false });

export const { batch } = executors;
export default executors.single;
