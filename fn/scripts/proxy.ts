/** Shell that waits for Istio's proxy and quits it. */
import { QUIT_PATH, READY_PATH } from '../istio/keys';
import type { ProxySteps } from '../plan/plan';
import { echoMessage, ifThen, indented, type Lines, section } from './shell';

/**
 * Each client is called in a way that ignores variables such as `http_proxy`. wget runs under `timeout`,
 * because Debian's busybox crashes on wget's own `-T`.
 */
const DEFINE_ASK_PROXY = section(
  'ask_proxy METHOD PORT PATH calls the Istio proxy, with whichever client the image has.',
  `ask_proxy() {
  if command -v curl; then
    curl -q -fs -m 2 --noproxy '*' -X "$1" "http://127.0.0.1:$2$3"
  elif command -v wget && [ "$1" = GET ]; then
    timeout 2 wget -qO- -t 1 -Y off "http://127.0.0.1:$2$3" 2>&1
  elif command -v wget; then
    timeout 2 wget -qO- -t 1 -Y off --post-data= "http://127.0.0.1:$2$3" 2>&1
  elif command -v python3; then
    python3 -c 'if True:
      import http.client, sys
      proxy = http.client.HTTPConnection("127.0.0.1", int(sys.argv[2]), timeout=2)
      proxy.request(sys.argv[1], sys.argv[3])
      sys.exit(proxy.getresponse().status != 200)' "$@" 2>&1
  elif command -v bash; then
    bash -ec '
      exec 3<>"/dev/tcp/127.0.0.1/$2"
      printf "%s\\r\\n" "$1 $3 HTTP/1.1" "Host: localhost" "Content-Length: 0" "" >&3
      read -rt 2 _ code _ <&3
      [ "$code" = 200 ]' bash "$@" 2>&1
  else
    ${echoMessage('this image has no curl, wget, python3 or bash to reach the Istio proxy with')} >&2
    return 127
  fi >/dev/null
}`,
);

export function proxySteps({ wait, quit }: ProxySteps): Lines {
  if (!wait && !quit) return [];
  return [DEFINE_ASK_PROXY, quit && quitAtExit(quit), wait && awaitProxy(wait)];
}

function quitAtExit({ port, onFailure }: NonNullable<ProxySteps['quit']>): Lines {
  const quit = `ask_proxy POST ${port} ${QUIT_PATH}`;
  return onFailure
    ? section('Quit the proxy at the end.', `trap '${quit}' EXIT`)
    : section(
        'Quit the proxy on success. After a failure, the next attempt needs it.',
        `trap '[ $? != 0 ] || ${quit}' EXIT`,
      );
}

function awaitProxy({ port, seconds, onTimeout }: NonNullable<ProxySteps['wait']>): Lines {
  return section(
    'Wait until the proxy is ready.',
    `proxy_seconds=${seconds}`,
    `until ask_proxy GET ${port} ${READY_PATH}; do`,
    indented([
      ifThen('[ $? = 127 ] || [ "$proxy_seconds" = 0 ]', [
        `${echoMessage(`gave up waiting for the Istio proxy to be ready (the limit is ${seconds} s)`)} >&2`,
        onTimeout === 'fail' ? 'exit 1' : 'break',
      ]),
      'proxy_seconds=$((proxy_seconds - 1))',
      'sleep 1',
    ]),
    'done',
  );
}
