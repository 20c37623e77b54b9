import { type Contents, Sandbox } from '../../../tools/testing/sandbox';

export const NX_JSON = {
  analytics: false,
  neverConnectToCloud: true,
  defaultBase: 'main',
  plugins: ['nx-knack'],
};

/** An Nx workspace with the packed product installed, and all its files committed. */
export class Workspace extends Sandbox {
  constructor(template: 'bare' | 'example' | 'generated', files: Contents = {}) {
    super();
    const from = `${process.env.E2E_TEMPLATES}/${template}`;
    this.env.PATH = `${this.path('node_modules/.bin')}:${this.env.PATH}`;
    // A process for each plugin is half of what an Nx command costs here. The example keeps Nx's default.
    if (template !== 'example') this.env.NX_ISOLATE_PLUGINS = 'false';
    // Hard links make the copy quick. No test writes to an installed file.
    this.sh(
      `cp -al "${from}/node_modules" . && tar -C "${from}" --exclude=./node_modules --exclude=./.git --exclude=./.nx -cf - . | tar -xf -`,
    );
    // An install rewrites this one file in place, and must find it newer than the packages' folders.
    this.sh('cd node_modules && cp .package-lock.json .copy && mv .copy .package-lock.json');
    if (template === 'bare') this.write({ '.gitignore': 'node_modules\n.nx\n', 'nx.json': NX_JSON });
    this.write(files);
    this.sh('git init -q && git add -A && git commit -qm start');
  }

  nx(...args: string[]) {
    return this.run('nx', args);
  }

  /** Runs Nx, and fails the test with its output unless it succeeds. */
  passes(...args: string[]): string {
    const { status, text } = this.nx(...args);
    if (status !== 0) throw new Error(`nx ${args.join(' ')} exited with ${status}:\n${text}`);
    return text;
  }

  override knack(...args: string[]) {
    return this.run('knack', args);
  }

  override remove(): void {
    if (this.env.NX_DAEMON === 'true') this.nx('daemon', '--stop');
    super.remove();
  }
}
