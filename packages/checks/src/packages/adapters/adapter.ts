// What we need to know of a package manager.

/** Reads a file by its path from an installation's folder, as it is now or as it was. */
export type Reader = (path: string) => string | undefined;

export interface Adapter {
  program: string;
  lockfiles: string[];
  /** Each install writes one of these. */
  state: string[];
  /** Installs what the lockfile names, and leaves it alone. */
  frozen: string[];
  /** Brings the lockfile up to the manifests first. */
  updating: string[];
  withoutScripts: string[];
  /** What else an install writes that git may track. */
  alsoWrites?: string[];
  /** While these are there, it takes its last install for whole and does not look at the disk. */
  trusts?: string[];
  /** The globs of the members' folders, from the folder of a manifest that is the root's or a member's. */
  listMemberGlobs(read: Reader, folder: string): string[];
  readLock(text: string): Lock | undefined;
  /** By its own record of the last install. With none, it is not. */
  isBehind(installation: Installation): boolean;
  probe: Probe;
  scripts: {
    /** The setting, and its value, that turn off the scripts of all packages. */
    off?: [setting: string, value: string];
    /** The command that lists the packages whose scripts are not approved, and their names in its output. */
    blocked?: { args: string[]; name: RegExp };
  };
}

/** The packages of one lockfile. Paths are absolute. */
export interface Installation {
  folder: string;
  manager: Adapter;
  /** It may not exist. */
  lockfile: string;
}

export interface Lock {
  /** The version of a member's dependency. `spec` is what it asks for, with a catalog looked up. */
  find(member: { folder: string; name?: string }, key: string, spec: string): string | undefined;
  /** Of every copy of a package. */
  listVersions(name: string): string[];
  /** Any dependency of what is at a place. Only a manager whose `isBehind` goes by dates needs this. */
  resolve?(from: Placed['place'], key: string, spec: string): Placed | undefined;
}

export interface Placed {
  /** The keys that lead to it, where the lockfile goes by them. A member's is its name, and the root has none. */
  place: string[];
  version: string;
}

/** How it installs in a scratch project, with the workspace's registries, credentials and safeguards. */
interface Probe {
  /** Where in the workspace that project is made. */
  parent: string;
  /** By path. They must not lead it to write to the workspace's own packages, cache or mirror. */
  listSettings(read: Reader): Record<string, string | undefined>;
  flags?: string[];
  env?: Record<string, string>;
}
