import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// A layer imports only from those before it, and checks import no transform.
const LAYERS = [
  'text',
  'findings',
  'krm',
  'undo',
  'config',
  'inventory',
  'katib',
  'istio',
  'workloads',
  'memory',
  'plan',
  'scripts',
  'policy',
  'transforms',
  'preview',
  'checks',
  'stages',
  'pipeline',
  'index',
  'cli',
  'build',
  'testing',
];
const TESTS = ['fn/testing/**/*.ts', 'test/**/*.ts', '**/*.test.ts'];
const IMPURE = 'Only cli/ touches the process, files, the network or the clock.';

const DENSE_IDIOMS = [
  {
    selector: 'ForOfStatement > ConditionalExpression.right',
    message: 'Put the condition in an if, or give the list a name.',
  },
  {
    selector: 'VariableDeclarator[id.type="ArrayPattern"] > ArrayExpression.init',
    message: 'Declare each variable by itself.',
  },
  {
    selector: 'IfStatement > .test CallExpression[callee.property.name="push"]',
    message: 'Push in a statement of its own, and not in a condition.',
  },
  {
    selector: ':not(ExpressionStatement, ForStatement) > AssignmentExpression',
    message: 'Assign in a statement of its own.',
  },
];

const restrictImports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

function layerRules(layer, position) {
  const barred = [...LAYERS.slice(position + 1), ...(layer === 'checks' ? ['transforms'] : [])];
  // Within a folder, `./index` is a file of its own.
  const start = ['stages', 'pipeline', 'index'].includes(layer) ? '\\./' : '(\\.\\./)+';
  const later = {
    regex: `^${start}(${barred.join('|')})(/|$)`,
    message: `${layer} may not import from there: see docs/architecture.md.`,
  };
  const pureRules = {
    ...restrictImports(later, { regex: '^node:(?!path$)', message: IMPURE }),
    'no-restricted-globals': [
      'error',
      ...['process', 'console', 'fetch', 'Date'].map((name) => ({ name, message: IMPURE })),
    ],
    'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
  };
  return {
    files: [`fn/${layer}/**/*.ts`, `fn/${layer}.ts`],
    ignores: TESTS,
    rules: position < LAYERS.indexOf('cli') ? pureRules : restrictImports(later),
  };
}

export default defineConfig(
  { ignores: ['dist', 'fn/config/generated', 'fn/katib/go/table.js'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['fn/**/*.ts'],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-useless-rename': 'error',
      'object-shorthand': ['error', 'properties'],
      curly: ['error', 'multi-line'],
      'no-nested-ternary': 'error',
      'no-sequences': ['error', { allowInParentheses: false }],
      'max-lines': ['error', 300],
      'no-restricted-syntax': ['error', ...DENSE_IDIOMS],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  LAYERS.slice(0, -1).map(layerRules),
  {
    files: ['**/*.test.ts'],
    rules: restrictImports({ regex: '^uvu$', message: 'Take suite() from testing/suite.' }),
  },
  {
    files: ['test/models/**/*.ts'],
    rules: restrictImports({
      regex: '^\\.\\./',
      message: 'Models share no code with the product.',
    }),
  },
);
