/** Shell that waits for Istio's proxy and quits it. */
import type { ProxySteps } from '../plan/plan';
import { type Lines, say, waitUntil } from './shell';

const PYTHON = [
  'import http.client as h, sys',
  'c = h.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=2)',
  'c.request(sys.argv[3], sys.argv[2])',
  'sys.exit(c.getresponse().status != 200)',
].join('; ');

const BASH = [
  'exec 3<>"/dev/tcp/127.0.0.1/$1"',
  'printf "%s\\r\\n" "$3 $2 HTTP/1.1" "Host: localhost" "Content-Length: 0" "" >&3',
  'read -rt 2 _ code _ <&3',
  '[ "$code" = 200 ]',
].join(' && ');

/**
 * None of these clients, as called, reads the HTTP proxy variables. wget gets no `-T`, on which the
 * busybox of Debian crashes.
 */
const HTTP: Lines = [
  'kh_http() { # PORT PATH [POST]',
  '  if command -v curl; then',
  `    curl -q -fs -m 2 --noproxy '*' \${3:+-XPOST} "http://127.0.0.1:$1$2"`,
  '  elif command -v wget; then',
  '    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} "http://127.0.0.1:$1$2" 2>&1',
  '  elif command -v python3; then',
  `    python3 -c '${PYTHON}' "$1" "$2" "\${3:-GET}" 2>&1`,
  '  elif command -v bash; then',
  `    bash -c '${BASH}' _ "$1" "$2" "\${3:-GET}" 2>&1`,
  '  else',
  `    ${say('this image has no curl, wget, python3 or bash to reach the Istio proxy with')} >&2`,
  '    return 127',
  '  fi >/dev/null',
  '}',
];

export function proxyLines({ wait, quit }: ProxySteps): Lines {
  if (!wait && !quit) return [];
  return [
    HTTP,
    quit &&
      `trap '${quit.onFailure ? '' : '[ $? != 0 ] || '}kh_http ${quit.port} /quitquitquit POST' EXIT`,
    wait &&
      waitUntil(
        `kh_http ${wait.port} /healthz/ready`,
        wait.seconds,
        [
          `${say(`gave up waiting for the Istio proxy to be ready (the limit is ${wait.seconds} s)`)} >&2`,
          wait.onTimeout === 'fail' ? 'exit 1' : 'break',
        ],
        '[ $? = 127 ]',
      ),
  ];
}
