/** A ready workflow, for a project with these Nx targets as its checks. */
type Template = (checks: string[]) => string;

const list = (names: string[]) =>
  `[${names.map((name) => (/^[a-z][\w:.-]*\w$/i.test(name) ? name : JSON.stringify(name))).join(', ')}]`;

export const templates = {
  heal: (
    checks,
  ) => `description: Makes the project's checks pass, with the tools' own fixers first and then an agent.
tasks:
  - id: repair
    fix: { nx: ${list(checks)} }
    attempts: 3
budget: { usd: 2, turns: 60, time: 20m }
`,

  review: () => `description: Reviews the project, and changes nothing.
edits: false
inputs:
  focus: { default: 'bugs, and risks to security or data' }
  scope:
    default: project
    choices: [project, branch]
    description: With "branch", only what the branch has changed.
tasks:
  - id: review
    if: inputs.scope == 'project' || branch.diff
    agent: |
      Review the source of \${{ project.name }} for \${{ inputs.focus }}.
      Report only what you can point to in a file, the most serious first. No finding is a fine answer.
      \${{ inputs.scope == 'branch' && 'Review only these changes:' || '' }}
      \${{ inputs.scope == 'branch' && branch.diff || '' }}
    schema:
      type: object
      required: [summary, findings]
      properties:
        summary: { type: string }
        findings:
          type: array
          items:
            type: object
            required: [file, severity, message]
            properties:
              file: { type: string }
              line: { type: integer }
              severity: { enum: [high, medium, low] }
              message: { type: string }
budget: { usd: 1, turns: 40, time: 10m }
`,

  migrate: (checks) => `description: Carries out a migration, and repairs what it breaks.
inputs:
  goal: { description: 'What to do, as in "replace moment with date-fns".' }
order: graph # a project sees the edits to its dependencies
tasks:
  # A codemod is cheaper than an agent. If there is one, run it first:
  # - { id: codemod, run: node scripts/codemod.mjs }
  - id: migrate
    agent: |
      In \${{ project.name }}: \${{ inputs.goal }}
      Keep the behaviour as it is, and change nothing that the migration does not need.
  - id: repair
    fix: { nx: ${list(checks)} }
    prompt: 'This migration has just been made. Do not undo it: \${{ inputs.goal }}'
budget: { usd: 5, turns: 120, time: 30m }
`,

  'add-tests': (checks) => `description: Adds tests, and keeps them only if they pass.
inputs:
  subject: { default: the most important behaviour that has no test yet }
writes: ['**/*.{spec,test}.*', '**/{test,tests,__tests__}', '**/test_*.py', '**/*_test.{go,py}']
tasks:
  - id: write
    agent: |
      Add tests to \${{ project.name }} for \${{ inputs.subject }}.
      Follow the style of its tests, and keep them all. Each new test must fail if that behaviour breaks.
      Change no other file.
verify:
  - nx: ${list(checks)}
budget: { usd: 2, turns: 60, time: 20m }
`,

  optimize: (
    checks,
  ) => `description: Makes the project faster, and keeps the edits only if its benchmarks show it.
inputs:
  subject: { default: 'the code that its *.bench.* files time' }
tasks:
  - id: optimize
    agent: |
      In \${{ project.name }}, make this faster: \${{ inputs.subject }}.
      Keep its behaviour, and change no test and no benchmark. A better algorithm gains more than a trick.
verify:
  - nx: ${list(checks)}
  - benchmark: faster
budget: { usd: 2, turns: 60, time: 20m }
`,
} satisfies Record<string, Template>;

/** What `knack heal` runs. `top` leads from its project to the workspace's root. */
export function healBranch(top: string): string {
  return `description: Makes the checks pass for the projects that the branch affects.
${top === '.' ? '' : `writes: ${top}\n`}tasks:
  - id: heal
    fix: { affected: true } # or name the targets: [lint, test]
    patience: 3${top === '.' ? '' : `\n    cwd: ${top}`}
budget: { usd: 5, turns: 200, time: 30m }
`;
}

/** Bumps packages, and heals what that breaks. */
export function upgrade(top: string): string {
  return `description: Upgrades packages, runs their migrations, and makes the checks pass again.
inputs:
  packages: { description: 'Names with versions, as in "zod@4 jest@30".' }
  codemod: { default: '', description: A command to run after the migrations. }
${top === '.' ? '' : `writes: ${top}\n`}tasks:
  - id: upgrade
    upgrade: \${{ inputs.packages }}
    codemod: \${{ inputs.codemod }}
    fix: { affected: true, all: true } # or name the targets: [lint, test]
    patience: 3${top === '.' ? '' : `\n    cwd: ${top}`}
budget: { usd: 10, turns: 400, time: 60m }
`;
}

export type TemplateName = keyof typeof templates | 'upgrade';
