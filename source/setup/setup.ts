import type {Answer, Fault, RunOptions} from '../engine/index.js';
import type {ProjectSources} from '../project/project.js';

/** Tasks, each by name or FILE:LINE, that the user calls a drain step, a return step or neither. */
export type PairMarks = {
	readonly drain: readonly string[];
	readonly return: readonly string[];
	readonly notPair: readonly string[];
};

/** Everything that decides a run, as plain data. Flags, keys and scenario files all set this. */
export type Setup = {
	readonly sources: ProjectSources;
	readonly options: RunOptions;
	readonly faults: readonly Fault[];
	readonly answers: readonly Answer[];
	readonly pairs: PairMarks;
};

export const noMarks: PairMarks = {drain: [], return: [], notPair: []};
