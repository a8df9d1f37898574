/** The test's end of the network: Katib's two services, and the line to each training process. */
import { createInterface } from 'node:readline';
import { until } from './waiting';

/** A name that each pod's `hostAliases` give to the listener. Its second part is Katib's namespace. */
export const DB_MANAGER_HOST = 'test-listener.kubeflow';
export const DB_MANAGER = `${DB_MANAGER_HOST}:6789`;

const PORTS = { dbManager: 6789, earlyStopping: 6788, training: 7000 };

/** One run of the `train` program: what it was started with, and the orders it takes. */
class Training {
  signals: string[] = [];
  private ordersOpen = 0;

  constructor(
    private readonly socket,
    readonly started,
  ) {}

  hear({ signal }) {
    if (signal) this.signals.push(signal);
    else this.ordersOpen--;
  }

  private async order(...words) {
    this.ordersOpen++;
    this.socket.write(`${JSON.stringify(words)}\n`);
    await until(`training to ${words[0]}`, () => this.ordersOpen === 0 || this.socket.destroyed);
  }

  print = (line) => this.order('print', line, 1);
  printError = (line) => this.order('print', line, 2);
  write = (path, line) => this.order('write', path, line);
  leaveChild = () => this.order('leaveChild');
  exitOnSigterm = (code) => this.order('onSigterm', code);
  exit = (code) => void this.socket.write(`${JSON.stringify(['exit', code])}\n`);
}

class TrialRecord {
  trainings: Training[] = [];
  reports: string[][] = [];
  stoppedEarly = false;
  refused = 0;
  toRefuse = 0;
}

function onMessages(socket, hear) {
  // A killed pod resets its connections, which is no fault of the test.
  createInterface({ input: socket })
    .on('line', (line) => hear(JSON.parse(line)))
    .on('error', () => undefined);
  socket.on('error', () => undefined);
}

/** Starts the listeners. Gives a function from a trial's name to what they know of it. */
export async function startServices(node) {
  const records = new Map();
  const recordOf = (trial) => {
    if (!records.has(trial)) records.set(trial, new TrialRecord());
    return records.get(trial);
  };

  await node.listen(PORTS.dbManager, (socket) =>
    onMessages(socket, ({ trial, metrics }) => {
      const record = recordOf(trial);
      if (record.refused < record.toRefuse) {
        record.refused++;
        socket.resetAndDestroy();
      } else {
        record.reports.push(metrics);
        socket.end('ok\n');
      }
    }),
  );
  await node.listen(PORTS.earlyStopping, (socket) =>
    onMessages(socket, ({ trial }) => {
      recordOf(trial).stoppedEarly = true;
      socket.end('ok\n');
    }),
  );
  await node.listen(PORTS.training, (socket) => {
    let training;
    onMessages(socket, (message) => {
      if (training) return training.hear(message);
      training = new Training(socket, message);
      recordOf(message.env.KATIB_TRIAL_NAME).trainings.push(training);
    });
  });
  return recordOf;
}
