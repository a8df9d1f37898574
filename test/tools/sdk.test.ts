/** The SDK example, with the real kubeflow-katib package, against an API server that only listens. */
import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import * as assert from 'uvu/assert';
import { revert } from '../../fn/index';
import { podOf } from '../../fn/testing/builders';
import { outputOf } from '../../fn/testing/cli';
import { commandsOf, copyOfExample, installedEnvironment } from '../examples';
import { folderWith } from '../../fn/testing/folders';
import { objectsIn, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite("with Katib's SDK");

const INJECT = 'sidecar.istio.io/inject';
const optsOut = ({ metadata }) =>
  ({ ...metadata.annotations, ...metadata.labels })[INJECT] === 'false';

function kubeconfigFor(server) {
  const kubeconfig = toYaml({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
    contexts: [{ name: 'test', context: { cluster: 'test' } }],
    'current-context': 'test',
  });
  return join(folderWith({ kubeconfig }), 'kubeconfig');
}

test('tune() opts out of the mesh, and the example creates its Experiment hydrated and in it', async () => {
  const cwd = copyOfExample('sdk');
  const [install, start] = commandsOf('sdk')[0].split('\n');
  outputOf('sh', ['-ec', install], { cwd });

  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push([request.url, body]);
    response.writeHead(201, { 'Content-Type': 'application/json' }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const env = { ...installedEnvironment(), KUBECONFIG: kubeconfigFor(server), no_proxy: '*' };
  const { stderr } = await promisify(execFile)('sh', ['-ec', start], {
    cwd,
    env,
    timeout: 120_000,
  }).finally(() => server.close());

  const [[url, body]] = requests;
  assert.is(url, '/apis/kubeflow.org/v1beta1/namespaces/vision/experiments');
  assert.not.match(stderr, /: (?:warning|error): /);
  const [created, source] = [JSON.parse(body), objectsIn(revert(body).output)[0]].map(podOf);
  assert.equal([optsOut(source), optsOut(created)], [true, false]);
  assert.is(created.spec.initContainers[0].name, 'metrics-logger-and-collector');
});

test.run();
