/** Whether one rule of an AuthorizationPolicy matches a call, as a sidecar or ztunnel judges it. */
import { asText, at, type Json, type JsonMap, listAt, mapAt, stringAt } from '../text/json';

/** What mTLS tells of a caller. */
export interface Identity {
  namespace: string;
  account: string | undefined;
}

export interface Call {
  /** Undefined for plain text. */
  caller: Identity | undefined;
  port: number | undefined;
  /** ztunnel receives it, and not a sidecar. */
  isAmbient: boolean;
  /** The mesh's config, if the input shows it. */
  mesh: JsonMap | undefined;
}

interface RuleOwner {
  action: string;
  namespace: string;
}

/** One field of a `source` or an `operation`, or one side of a `when`. */
interface Test {
  attribute: string;
  patterns: string[];
  isNegated: boolean;
  needsHttp: boolean;
}

const DEFAULT_DOMAIN = 'cluster.local';

/** What each field of a `source` or an `operation` tests, by its name in lower case and without `not`. */
const ATTRIBUTES = new Map([
  ['namespaces', 'source.namespace'],
  ['principals', 'source.principal'],
  ['serviceaccounts', 'source.serviceAccount'],
  ['requestprincipals', 'request.auth.principal'],
  ['ports', 'destination.port'],
]);
const HTTP_FIELDS = ['hosts', 'methods', 'paths', 'remoteipblocks', 'requestprincipals'];
/** The only keys of a `when` that ztunnel takes. */
const CONNECTION_KEYS = [
  'source.ip',
  'source.namespace',
  'source.principal',
  'destination.ip',
  'destination.port',
];

/** A test of what only the run will show is taken to let the call through. */
export function ruleMatches(rule: Json, policy: RuleOwner, call: Call): boolean {
  const allows = policy.action === 'ALLOW';
  if (call.isAmbient && allows && needsHttp(rule)) return false;
  const holds = ({ attribute, patterns, isNegated }: Test) => {
    const answers = patterns.map((pattern) => fits(attribute, pattern, policy, call));
    if (answers.includes(true)) return !isNegated;
    return answers.includes(undefined) ? allows : isNegated;
  };
  const allHold = (tests: Test[]) => {
    if (!call.isAmbient) return tests.every(holds);
    // ztunnel is given a denial without its HTTP fields, and passes over an entry that has no other.
    const rest = tests.filter((test) => !test.needsHttp);
    return rest.length > 0 && rest.every(holds);
  };
  return clausesOf(rule).every((entries) => entries.some(allHold));
}

export function needsHttp(rule: Json): boolean {
  return clausesOf(rule)
    .flat(2)
    .some((test) => test.needsHttp);
}

/** A rule matches if each clause has an entry whose tests all hold. */
function clausesOf(rule: Json): Test[][][] {
  const sources = listAt(rule, 'from').map((entry) => testsOfFields(mapAt(entry, 'source')));
  const operations = listAt(rule, 'to').map((entry) => testsOfFields(mapAt(entry, 'operation')));
  const conditions = listAt(rule, 'when').map((condition) => [testsOfCondition(condition)]);
  return [sources, operations, ...conditions].filter((entries) => entries.length > 0);
}

function testsOfFields(fields: JsonMap): Test[] {
  const tests = Object.entries(fields).map(([field, patterns]) => {
    const name = field.replace(/^not/, '').toLowerCase();
    return {
      attribute: ATTRIBUTES.get(name) ?? name,
      patterns: listAt(patterns).map(asText),
      isNegated: field.startsWith('not'),
      needsHttp: HTTP_FIELDS.includes(name),
    };
  });
  return tests.filter(({ patterns }) => patterns.length > 0);
}

function testsOfCondition(condition: Json): Test[] {
  const attribute = asText(at(condition, 'key'));
  const tests = ['values', 'notValues'].map((side) => ({
    attribute,
    patterns: listAt(condition, side).map(asText),
    isNegated: side === 'notValues',
    needsHttp: !CONNECTION_KEYS.includes(attribute),
  }));
  return tests.filter(({ patterns }) => patterns.length > 0);
}

/** Undefined where the input does not tell. */
function fits(
  attribute: string,
  pattern: string,
  policy: RuleOwner,
  call: Call,
): boolean | undefined {
  const { caller, port } = call;
  switch (attribute) {
    case 'destination.port':
      return port === undefined ? undefined : Number(pattern) === port;
    // Neither Katib nor a trial's workers send a token.
    case 'request.auth.principal':
      return false;
    case 'source.namespace':
      return caller !== undefined && namespaceFits(pattern, caller.namespace, call);
    case 'source.serviceAccount':
      return caller !== undefined && accountFits(pattern, caller, policy.namespace);
    case 'source.principal':
      return caller !== undefined && principalFits(pattern, caller, call);
    default:
      return undefined;
  }
}

/** Only for a sidecar does a star stand for any text wherever it is. */
function namespaceFits(pattern: string, namespace: string, { isAmbient }: Call): boolean {
  if (isAmbient || !pattern.includes('*')) return fitsAtEnds(pattern, namespace);
  const [head = '', ...inner] = pattern.split('*');
  const tail = inner.pop() ?? '';
  let position = head.length;
  for (const part of inner) {
    const found = namespace.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return namespace.startsWith(head) && namespace.slice(position).endsWith(tail);
}

/** An account takes no wildcard, and a bare one is of the policy's own namespace. */
function accountFits(pattern: string, caller: Identity, home: string): boolean | undefined {
  const whole = pattern.includes('/') ? pattern : `${home}/${pattern}`;
  if (!whole.startsWith(`${caller.namespace}/`)) return false;
  return caller.account === undefined
    ? undefined
    : whole === `${caller.namespace}/${caller.account}`;
}

/** What is not known of the caller is tried both as the pattern has it, and as something else. */
function principalFits(pattern: string, caller: Identity, call: Call): boolean | undefined {
  const parts = pattern.replaceAll('*', '').split('/');
  const accounts = caller.account === undefined ? [parts.at(-1), '?'] : [caller.account];
  const domains = call.mesh
    ? [stringAt(call.mesh, 'trustDomain') ?? DEFAULT_DOMAIN]
    : [DEFAULT_DOMAIN, ...(pattern.startsWith('*/') ? [] : parts.slice(0, 1))];
  const answers = domains.flatMap((domain) =>
    accounts.map((account = '') =>
      fitsAtEnds(
        inOwnDomain(pattern, domain, call),
        `${domain}/ns/${caller.namespace}/sa/${account}`,
      ),
    ),
  );
  return answers.includes(true) && answers.includes(false) ? undefined : answers[0];
}

/** For a sidecar, `cluster.local` and each alias in a whole principal stand for the mesh's own domain. */
function inOwnDomain(pattern: string, domain: string, { isAmbient, mesh }: Call): string {
  const [written = '', ...rest] = pattern.split('/');
  const aliases = listAt(mesh, 'trustDomainAliases').map(asText);
  const isAlias = written === DEFAULT_DOMAIN || aliases.some((alias) => fitsAtEnds(written, alias));
  return !isAmbient && rest.length === 4 && isAlias ? [domain, ...rest].join('/') : pattern;
}

/** A star counts at the start or else at the end, and is plain text anywhere else. */
function fitsAtEnds(pattern: string, actual: string): boolean {
  if (pattern.startsWith('*')) return actual.endsWith(pattern.slice(1));
  if (pattern.endsWith('*')) return actual.startsWith(pattern.slice(0, -1));
  return pattern === actual;
}
