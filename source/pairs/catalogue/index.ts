import type {Rule} from '../../setup/rules.js';
import {balancers} from './balancers.js';
import {clusters} from './clusters.js';
import {guards} from './guards.js';
import {mirroredNames} from './mirrored-names.js';
import {services} from './services.js';

/** The built-in rules by kind, as docs/rules.md lists them. They use only the users' own syntax. */
export const sections = {balancers, clusters, services, guards, names: mirroredNames};

export const catalogue: readonly Rule[] = Object.values(sections).flat();
