import {stringify} from 'yaml';
import type {Release} from '../../../source/base/releases/release.js';
import {Dice} from './dice.js';

/** A play, a block, a task or a file of variables. A key that is undefined is not written. */
export type Entry = Record<string, unknown>;

/**
 * How often a playbook has each feature. One with a few, used densely, finds more than one with a
 * trace of all.
 */
const featureOdds = {
	budgets: 0.5,
	fatal: 0.5,
	blocks: 0.7,
	handlers: 0.5,
	meta: 0.35,
	injectedMeta: 0.2,
	runOnce: 0.3,
	delegation: 0.3,
	ignoring: 0.35,
	unreachable: 0.55,
	loops: 0.25,
	retries: 0.12,
	registers: 0.3,
	variables: 0.25,
	facts: 0.15,
	givenResults: 0.15,
	includes: 0.35,
	roles: 0.35,
	tags: 0.2,
	startAtTask: 0.07,
	limit: 0.15,
	order: 0.15,
	newGroups: 0.12,
	config: 0.08,
	layouts: 0.3,
	prompts: 0.06,
	mistakes: 0.12,
	free: 0.12,
};

export type Feature = keyof typeof featureOdds;

/** Where a task is being written. */
export type Place = {
	readonly depth: number;
	/** What it may notify. */
	readonly topics: readonly string[];
	/** The folder of its role. */
	readonly role?: string;
	readonly isHandler?: boolean;
	readonly isRescue?: boolean;
	readonly isAlways?: boolean;
	/** The variable of the looped include around it. */
	readonly round?: string;
};

const verbs = [
	'Configure',
	'Install',
	'Migrate',
	'Probe',
	'Prune',
	'Record',
	'Stage',
	'Verify',
	'Warm',
];

/** A project in the making. */
export class Draft {
	readonly dice: Dice;
	readonly hosts: readonly string[];
	readonly files: Record<string, string> = {};
	readonly args = ['site.yml', '-i', 'hosts.ini'];
	/** The tasks that a fault may name. */
	readonly targets: Array<{readonly name: string; readonly place: Place}> = [];
	/** The folder of each role that may be used, by its name. */
	readonly roles = new Map<string, string>();
	/** Lines of ansible.cfg. */
	readonly settings = new Set<string>();
	/** Conditions that a later task may use, about what earlier tasks have set. */
	readonly questions: string[] = [];
	/** The variables that hold such results. */
	readonly probes: string[] = [];
	/** Patterns for the groups that tasks make. */
	readonly newGroups: string[] = [];
	/** What notifies the handlers of the rollout play. */
	playTopics: readonly string[] = [];
	tasksLeft: number;
	private readonly features: ReadonlySet<string>;
	private count = 0;

	constructor(
		seed: number,
		readonly release: Release,
		/** Whether it has conditions on results that rollscope cannot know. */
		readonly hasUnknowns = false,
	) {
		this.dice = new Dice(seed);
		this.features = new Set(
			Object.entries(featureOdds)
				.filter(([, odds]) => this.dice.chance(odds))
				.map(([feature]) => feature),
		);
		this.hosts = Array.from(
			{length: this.dice.pick([2, 3, 3, 4, 4, 5, 5, 6, 7])},
			(_, index) => `h0${index + 1}`,
		);
		this.tasksLeft = this.dice.pick([5, 7, 9, 11, 13, 16, 20]);
	}

	has(feature: Feature): boolean {
		return this.features.has(feature);
	}

	/** The value, as often as the odds say, in a playbook with that feature. */
	maybe<Value>(feature: Feature, odds: number, make: () => Value): Value | undefined {
		return this.has(feature) ? this.sometimes(odds, make) : undefined;
	}

	sometimes<Value>(odds: number, make: () => Value): Value | undefined {
		return this.dice.chance(odds) ? make() : undefined;
	}

	/**
	 * Under free and host_pinned, whatever lets one host see another would make the outcome a matter
	 * of timing.
	 */
	get isLockstep(): boolean {
		return !this.has('free');
	}

	/**
	 * Under free and host_pinned, Ansible can crash if one host is lost while another waits for its
	 * turn.
	 */
	get mayQueue(): boolean {
		return this.isLockstep || !this.has('unreachable');
	}

	weight(feature: Feature, weight: number): number {
		return this.has(feature) ? weight : 0;
	}

	number(): number {
		return ++this.count;
	}

	taskName(): string {
		return `${this.dice.pick(verbs)} ${this.number()}`;
	}

	write(file: string, content: unknown): string {
		this.files[file] = stringify(content, {
			version: '1.1',
			lineWidth: 0,
			aliasDuplicateObjects: false,
		});
		return file;
	}
}
