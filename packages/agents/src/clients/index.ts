import type { Finder } from '../setting';

export type ClientSettings = never;

export const clientAdapters = {};

export const findClients: Finder = () => [];
