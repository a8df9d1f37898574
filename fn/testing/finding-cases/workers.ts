import { withConfig, pytorch } from './parts';

export const WORKERS_CASES = {
  'workers-behind-sidecars': [
    [pytorch({ Master: 1, Worker: 1 }), pytorch({ Master: 1 })],
    [pytorch({ Worker: 2 }), withConfig(pytorch({ Worker: 2 }), { istio: { mode: 'ambient' } })],
  ],
};
