import type {Setup} from '../setup/setup.js';
import type {Position, SourceFile} from '../base/position.js';
import type {Fault} from '../engine/index.js';
import type {Expectation} from './expectations.js';
import type {Query} from './measures.js';

export const formatVersion = 1;

export const sceneViews = ['hosts', 'source', 'timeline', 'capacity', 'output', 'recap'] as const;

/**
 * Text from a scenario that can be checked only against a run, with its place for the complaint.
 */
export type Placed<Value = string> = {readonly value: Value; readonly at: Position};

/** What is on screen. */
export type ScenarioBeat = {
	readonly to?: Placed;
	readonly show?: (typeof sceneViews)[number];
	readonly highlight?: Placed;
	readonly lines?: Placed<readonly string[]>;
};

export type Choice = {readonly text: string; readonly isRight: boolean; readonly because?: string};

/** One press of the clicker. A question and its answer are two. */
export type Beat = ScenarioBeat & {
	readonly kind: 'say' | 'question' | 'answer' | 'takeaway';
	readonly text?: string;
	readonly notes?: string;
	/** A question and its answer both have these. */
	readonly choices?: readonly Choice[];
	readonly setup: Setup;
	/** Whether its run is a new one, which opens at its start. */
	readonly restarts: boolean;
	readonly comparedWith?: Setup;
	/** A run that Ansible refuses to start. */
	readonly attempt?: Placed<Setup>;
	readonly answer?: Placed<Query>;
	readonly expect: readonly Expectation[];
};

export type Challenge = {
	readonly goal: string;
	readonly winsWhen: readonly Expectation[];
	/** With these, the learner edits the playbook until the sweep finds none of them. */
	readonly repair?: readonly string[];
	readonly allow: {
		readonly faults: ReadonlyArray<Fault['kind']>;
		readonly mostFaults?: number;
		readonly settings: readonly string[];
	};
	readonly hints: readonly string[];
	readonly solution: {readonly setup: Setup; readonly text: string};
};

/** What a list of scenarios shows of one. */
export type Heading = {
	readonly name: string;
	readonly title: string;
	readonly summary?: string;
	readonly chapter?: string;
	readonly order?: number;
	readonly minutes?: number;
};

export type Scenario = Heading & {
	readonly file: SourceFile;
	readonly setup: Setup;
	readonly expect: readonly Expectation[];
	/** Where a scenario with no beats opens. */
	readonly opening: ScenarioBeat;
	readonly beats: readonly Beat[];
	readonly challenge?: Challenge;
	readonly notes?: string;
	/** Where the learner's own copy of a repair challenge lies, once one has been made. */
	readonly workFolder?: string;
	/**
	 * Whether flags have changed its runs, so that a beat may point at a task that is no longer
	 * reached.
	 */
	readonly isAltered?: boolean;
	/** The same from its file as that is now, with the same flags. */
	readonly reread?: () => Scenario;
};
