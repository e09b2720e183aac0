import type * as Crypto from 'node:crypto';
import {createRequire} from 'node:module';
import type * as Vm from 'node:vm';

type Modules = {'node:crypto': typeof Crypto; 'node:vm': typeof Vm};

/** Loads one of Node's modules at its first use: few playbooks need them, and every run would pay at start-up. */
export const loadModule = <Name extends keyof Modules>(name: Name): Modules[Name] =>
	createRequire(import.meta.url)(name) as Modules[Name];
