import { describeContract } from '../test/contract';

describeContract(
  'person',
  async (box, behaviour) => {
    let shown = '';
    return {
      settings: { type: 'person' },
      received: () => shown,
      attend(prompt) {
        shown += prompt;
        if (behaviour.does === 'edit') box.write({ 'app/a.txt': 'new\n' });
        return { answer: behaviour.text };
      },
    };
  },
  { connection: false },
);
