import type { Finder } from '../setting';

export type ModelSettings = never;

export const modelAdapters = {};

export const findModelServers: Finder = () => [];
