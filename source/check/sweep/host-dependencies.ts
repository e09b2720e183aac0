import {controllerActions, settingOf, type Sense, type Step} from '../../engine/index.js';
import {isInclude, makesGroups} from '../../project/tasks/as-written.js';
import {placeOf} from '../../project/tasks/outline.js';
import type {Task} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {isDict, toText} from '../../template/convert.js';
import {simulationOf, type Timeline} from '../../timeline/timeline.js';

/**
 * How a project's text can mention each value that another host's fate changes. A mention is `idle`
 * if, in a module's arguments, it can only be passed on and cannot steer the run.
 */
const mentions: Record<Sense, {any: RegExp; idle: RegExp}> = {
	'play-hosts': {
		any: /ansible_play_hosts\b/g,
		idle: /{{ *ansible_play_hosts *\| *(length|count|join\([^(){}]*\)) *}}/g,
	},
	'batch-hosts': {
		any: /\b(ansible_play_batch|play_hosts)\b/g,
		idle: /{{ *(ansible_play_batch|play_hosts) *\| *(length|count|join\([^(){}]*\)) *}}/g,
	},
	clock: {
		any: /date_time|\bnow *\(|strftime/g,
		idle: /{{ *(ansible_date_time|ansible_facts\.date_time)\.\w+ *}}/g,
	},
};

const countIn = (texts: readonly string[], pattern: RegExp) =>
	texts.reduce((sum, text) => sum + (text.match(pattern)?.length ?? 0), 0);

const onlyPassesArguments = ({module, register}: Task) =>
	module === 'debug' ? !register : !controllerActions.has(module) && !isInclude(module);

function sensesThatSteer({project}: Timeline): Set<Sense> {
	const tasks = new Map(
		project
			.allTasks()
			.filter(task => onlyPassesArguments(task))
			.map(task => [placeOf(task), task]),
	);
	const inArguments = [...tasks.values()].map(({args}) =>
		isDict(args) ? [...args.values()].map(value => toText(value)).join('\n') : '',
	);
	const inFiles = [...project.filesRead().map(({text}) => text), ...project.sources.extraVars];
	return new Set(
		(Object.keys(mentions) as Sense[]).filter(
			sense => countIn(inFiles, mentions[sense].any) > countIn(inArguments, mentions[sense].idle),
		),
	);
}

/**
 * The ways in which one host's fate can reach another's, apart from the stop rules. A step *singles
 * out* a host if it could matter that this very host is missing, as a delegate is. It *couples*
 * hosts if it could matter that any one is missing.
 */
export class HostDependencies {
	private readonly steering: ReadonlySet<Sense>;
	private readonly peeked: ReadonlySet<string>;
	/** The last step of the healthy run that singles out each host, or all, or that couples them. */
	private readonly singledOutUntil: number[] = [];
	private readonly allSingledOutUntil: number = -1;
	private readonly coupledUntil: number = -1;

	constructor(private readonly healthy: Timeline) {
		this.steering = sensesThatSteer(healthy);
		this.peeked = new Set(simulationOf(healthy).peekedNames);
		for (const step of healthy.steps) {
			const singled = this.singledOutBy(step);
			this.allSingledOutUntil = singled === 'all' ? step.index : this.allSingledOutUntil;
			this.coupledUntil = this.couples(step) ? step.index : this.coupledUntil;
			for (const {id} of singled === 'all' ? [] : singled) {
				this.singledOutUntil[id] = step.index;
			}
		}
	}

	/** Some run has read a variable of another host that none had read before. */
	get isOutdated(): boolean {
		return simulationOf(this.healthy).peekedNames.length > this.peeked.size;
	}

	isSingledOut(host: Host, from: Step): boolean {
		return Math.max(this.allSingledOutUntil, this.singledOutUntil[host.id] ?? -1) >= from.index;
	}

	areCoupled(from: Step): boolean {
		return this.coupledUntil >= from.index;
	}

	/** Whether these steps of a faulty run single out a host that `matters`. */
	singleOut(steps: readonly Step[], matters: (host: Host, step: Step) => boolean): boolean {
		return (
			this.isOutdated ||
			steps.some(step => {
				const singled = this.singledOutBy(step);
				return singled === 'all' || singled.some(host => matters(host, step));
			})
		);
	}

	couple(steps: readonly Step[]): boolean {
		return steps.some(step => this.couples(step));
	}

	private senses({sensed}: Step, sense: Sense): boolean {
		return sensed.includes(sense) && this.steering.has(sense);
	}

	private couples(step: Step): boolean {
		return (
			this.senses(step, 'clock') ||
			step.decisions.some(
				decision => decision.rule === 'meta' && decision.verb === 'clear_host_errors',
			) ||
			this.healthy.pairs.of(step.task)?.affects === 'fleet-guard'
		);
	}

	private singledOutBy(step: Step): readonly Host[] | 'all' {
		if (this.senses(step, 'play-hosts')) {
			return 'all';
		}

		const outcomes = [...new Set(step.outcomes)];
		const targets = outcomes.flatMap(({effects = []}) =>
			effects.flatMap(({target}) =>
				target === undefined ? [] : this.healthy.project.inventory.host(target),
			),
		);
		const actsForOthers = step.ranOnce || targets.length > 0 || this.writesWhatOthersRead(step);
		const actors = actsForOthers ? step.hosts : [];
		return [
			...(this.senses(step, 'batch-hosts') ? step.batch.hosts : actors),
			...targets,
			...outcomes.flatMap(({delegates = []}) => delegates),
		];
	}

	private writesWhatOthersRead({task, batch}: Step): boolean {
		const {module, register, args} = task;
		if (makesGroups(task) || settingOf('delegate_facts', task, batch.play)) {
			return true;
		}

		const {peeked} = this;
		const isPeeked = (name: unknown) =>
			typeof name === 'string' ? peeked.has(name) || peeked.has('*') : peeked.size > 0;
		const isPeekedLike = (pattern: RegExp) =>
			[...peeked].some(name => name === '*' || pattern.test(name));
		const factNames = isDict(args) ? [...args.keys()] : [args];
		const setsPeeked =
			(register !== undefined && isPeeked(register)) ||
			(module === 'set_fact' && factNames.some(name => isPeeked(name))) ||
			(module === 'include_vars' && peeked.size > 0);
		const gathersPeeked =
			/(setup|getent|_facts)$/.test(module) &&
			isPeekedLike(/^(ansible_|services$|packages$|getent_)/);
		// Any task may fail, and so set ansible_failed_task.
		return setsPeeked || gathersPeeked || isPeekedLike(/^ansible_failed_/);
	}
}
