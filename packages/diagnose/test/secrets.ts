/** Assembled at run time, so that secret scanners find nothing in this file. */
const random = 'q7Zr2Lk9Xw4Tb6Nm1Vc8Hs3Jd5Fg0PyAeUoI';
const pem = (edge: string) => ['-----', edge, ' RSA PRIVATE', ' KEY-----'].join('');

export const password = ['hun', 'ter', '2x9'].join('');
export const keyLines = [random + random.slice(8), random.toUpperCase() + random.slice(8), 'c2hvcnQ='];
export const privateKey = [pem('BEGIN'), ...keyLines, pem('END')].join('\n');
export const tokens = [
  ...[
    'ghp_',
    'github_pat_',
    'glpat-',
    'npm_',
    'hf_',
    'sk-',
    'sk-ant-api03-',
    'sk_live_',
    'xoxb-',
    'AIza',
  ].map((prefix) => prefix + random),
  'AKIA' + random.toUpperCase().slice(0, 16),
  ['eyJ' + random, 'eyJ' + random, random].join('.'),
];

/** Lines with `%s` in the place of a secret. */
export const secretTemplates = [
  'DB_PASSWORD=%s npm start',
  'export STRIPE_KEY="%s"',
  'PGPASSWORD=%s psql',
  'aws_secret_access_key = %s',
  '  password: %s',
  "const apiKey = '%s';",
  "const apiKey: string = '%s';",
  "config['secret'] = '%s'",
  '{"clientSecret":"%s","user":"ann"}',
  '{"body":"{\\"token\\":\\"%s\\"}"}',
  "{ password: \x1b[32m'%s'\x1b[39m }",
  '//registry.example.com/:_authToken=%s',
  'deploy --token %s --force',
  'deploy --api-key=%s',
  'curl -u ann:%s https://example.com',
  'mysql -u root -p%s shop',
  'docker login -u ann -p %s',
  'postgres://ann:%s@db:5432/shop',
  'https://example.com/a?access_token=%s&page=2',
  'Server=db;Password=%s;Database=shop',
  "curl -H 'Authorization: Bearer %s' example.com",
  '> authorization: Basic %s',
  '"Authorization": "Bearer %s"',
  'X-Api-Key: %s',
  '<password>%s</password>',
];

export const ordinaryLines = [
  'The password must be at least 8 characters, and the token expires in an hour.',
  "SyntaxError: Unexpected token '}'",
  "Unexpected token: 'export'",
  'error: invalid token: expired',
  'commit 1139f58c0ffee1139f58c0ffee1139f58c0ffee1',
  'run 0193a6f2-7c1e-7b52-9d3a-5f0e8c4b2a17 wrote sha512-q7Zr2Lk9Xw4Tb6Nm1Vc8Hs3Jd5Fg0PyAeUoI==',
  'src/auth/token.ts:12:5 src/token:12:5',
  'const token = await getToken();',
  'const password = process.env.DB_PASSWORD;',
  '  password: string;',
  "const MERGE_KEY = '<<';",
  '  token: Token,',
  'connect(password=password, token=self.token)',
  'if (token === other) prompt("Password: ", "x");',
  'API_KEY=$API_KEY TOKEN=${{ secrets.TOKEN }}',
  'max_tokens=4096 inputTokens: 120 cacheKey: 8f3a9c2e1b key=value',
  'PWD=/home/ann/shop',
  '# pass 12',
  '--- PASS: TestToken (0.00s)',
  'nx run auth:test',
  'Use --token to sign in, or --password-stdin < file',
  'mkdir -p build && docker run -p 80:80 -u 1000:1000 app',
  'ssh://git@example.com:22/shop.git https://example.com:8080/@scope/name',
  'task-runner-configuration-for-everything risk-assessment-2024-final-version',
  'Bearer authentication is required',
];
