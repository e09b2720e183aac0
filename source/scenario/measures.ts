import type {Moment} from '../timeline/moment.js';
import {count, formatClock, formatNumber} from '../explain/words.js';
import type {HostState} from '../timeline/host-states.js';
import {Sweep} from '../check/sweep/sweep.js';
import type {Timeline} from '../timeline/timeline.js';
import {hostNames} from '../project/inventory/host-lists.js';
import {hostsNamed} from '../project/check-references.js';
import {ownName} from '../project/tasks/as-written.js';
import {refersTo} from '../project/tasks/references.js';
import type {Step} from '../engine/index.js';
import type {Host} from '../project/project.js';
import {serviceNamed} from '../timeline/services/find-services.js';
import {isOutage, isShort, type ServiceLevel} from '../timeline/services/service.js';

export type MeasureValue = number | boolean | readonly string[];

/**
 * Something that a run can be asked: the one table behind `expect`, a prediction's answer and a
 * challenge's goal.
 */
export type Measure = {
	readonly about: string;
	/** Hosts have no order. A list has. */
	readonly kind: 'number' | 'truth' | 'hosts' | 'list';
	/** What it is asked about, if anything. */
	readonly subject?: 'task' | 'host' | 'service';
	read(moment: Moment, subject: string): MeasureValue;
	/** A number in words. */
	tell?(value: number, moment: Moment, subject: string): string;
};

const distinct = (texts: readonly string[]) => [...new Set(texts)];

const hostsWhere = (about: string, pick: (moment: Moment) => (host: Host) => boolean): Measure => ({
	about,
	kind: 'hosts',
	read(moment) {
		const isPicked = pick(moment);
		return hostNames(moment.timeline.fleet.filter(host => isPicked(host)));
	},
});

const inState = (state: HostState) =>
	hostsWhere(
		`The hosts that are ${state.replace('-', ' ')}`,
		moment => host => moment.stateOf(host) === state,
	);

const servicesWhere = (about: string, isPicked: (lowest: ServiceLevel) => boolean): Measure => ({
	about,
	kind: 'list',
	read: ({timeline, position}) =>
		timeline.services
			.filter(service => isPicked(timeline.lowestOf(service, position)))
			.map(({name}) => name),
});

function endingOf({timeline}: Moment) {
	timeline.finish();
	return timeline.ending!;
}

const stepsSoFar = ({timeline, position}: Moment) => timeline.steps.slice(0, position);
const ranOn = ({hosts, outcomes}: Step) =>
	hosts.filter((_, index) => !['skipped', 'unreachable'].includes(outcomes[index]!.status));
const tasksRun = (moment: Moment) =>
	stepsSoFar(moment).filter(step => step.kind !== 'meta' && ranOn(step).length > 0);
const runsOf = (moment: Moment, task: string) =>
	tasksRun(moment).filter(step => refersTo(task, step.task, step.name));
const rolloutBatches = (moment: Moment) =>
	[...new Set(stepsSoFar(moment).map(({batch}) => batch))].filter(({play}) =>
		moment.timeline.pairs.isRollout(play.play),
	);

function strandingFailures(timeline: Timeline): number {
	const sweep = new Sweep(timeline.withFaults([]));
	sweep.work();
	return sweep.trials
		.filter(({kind}) => kind === 'fail')
		.flatMap(({harms}) => harms)
		.filter(harms => harms?.some(({kind}) => kind === 'stranded')).length;
}

export const measures = {
	exit_code: {
		about: 'The exit code',
		kind: 'number',
		read: moment => endingOf(moment).exitCode,
		tell: code => `exit code ${code}`,
	},
	stopped: {
		about: 'Whether a rule, a signal or an error stopped the playbook',
		kind: 'truth',
		read: moment => endingOf(moment).stop !== undefined,
	},
	pending: inState('pending'),
	in_service: inState('in-service'),
	drained: inState('drained'),
	stranded: inState('stranded'),
	failed: inState('failed'),
	unreachable: inState('unreachable'),
	out_of_service: hostsWhere(
		'The hosts that are drained and not returned, whatever their state',
		moment => host => !moment.isServing(host),
	),
	failed_serving: hostsWhere(
		'The hosts that failed and still take traffic',
		moment => host => moment.stateOf(host) === 'failed' && moment.isServing(host),
	),
	unguarded: hostsWhere('The hosts on which a guard, such as alerting, is off', moment => {
		const unguarded = new Set(
			moment
				.guardsOff()
				.flatMap(({isFleetWide, hosts}) => (isFleetWide ? moment.timeline.fleet : hosts)),
		);
		return host => unguarded.has(host);
	}),
	not_in_recap: hostsWhere('The hosts that have no line in the recap', moment => {
		const recap = moment.recap();
		return host => !recap.has(host);
	}),
	lowest_serving: {
		about: 'The fewest hosts that served at any moment',
		kind: 'number',
		read: ({timeline, position}) =>
			timeline
				.capacity()
				.slice(0, position + 1)
				.toSorted((a, b) => a - b)[0]!,
		tell: (serving, {gauge}) => `${formatNumber(serving)} of ${formatNumber(gauge.total)}`,
	},
	services: servicesWhere('The groups that are taken for services', () => true),
	outages: servicesWhere('The services that have been down, or have lost their quorum', isOutage),
	shortfalls: servicesWhere('The services that have had fewer hosts than they need', isShort),
	lowest: {
		about: 'The fewest hosts of a service that served at any moment',
		kind: 'number',
		subject: 'service',
		read: ({timeline, position}, name) =>
			timeline.lowestOf(serviceNamed(timeline.services, name), position).counted,
		tell: (serving, {timeline}, name) =>
			`${formatNumber(serving)} of ${formatNumber(serviceNamed(timeline.services, name).hosts.length)}`,
	},
	batches: {
		about: 'How many batches of the rollout started',
		kind: 'number',
		read: moment => rolloutBatches(moment).length,
		tell: batches => count(batches, 'batch', 'batches'),
	},
	batch_sizes: {
		about: 'The size of each of those',
		kind: 'list',
		read: moment => rolloutBatches(moment).map(({hosts}) => String(hosts.length)),
	},
	plays: {
		about: 'The plays that ran a task',
		kind: 'list',
		read: moment => distinct(stepsSoFar(moment).map(({batch}) => batch.play.name)),
	},
	tasks: {
		about: 'The tasks that ran, each once',
		kind: 'list',
		read: moment => distinct(tasksRun(moment).map(({task}) => ownName(task))),
	},
	seconds: {
		about: 'The time on the virtual clock',
		kind: 'number',
		read: moment => moment.seconds,
		tell: seconds => (seconds < 120 ? `${seconds} seconds` : formatClock(seconds)),
	},
	stranding_failures: {
		about: 'How many single failures, of any task on any host, would strand a host',
		kind: 'number',
		read: ({timeline}) => strandingFailures(timeline),
	},
	ran: {
		about: 'The hosts that ran a task',
		kind: 'hosts',
		subject: 'task',
		read: (moment, task) => distinct(runsOf(moment, task).flatMap(step => hostNames(ranOn(step)))),
	},
	times: {
		about: 'How many times a task started, for one host or a whole batch',
		kind: 'number',
		subject: 'task',
		read: (moment, task) => runsOf(moment, task).length,
	},
	printed: {
		about: 'The different messages that a task printed',
		kind: 'list',
		subject: 'task',
		read: (moment, task) =>
			distinct(
				runsOf(moment, task).flatMap(({outcomes}) =>
					outcomes.flatMap(({message}) => message ?? []),
				),
			),
	},
	tasks_on: {
		about: 'The tasks that ran on a host, each once',
		kind: 'list',
		subject: 'host',
		read(moment, name) {
			const [host] = hostsNamed(name, moment.timeline.source.inventory);
			return distinct(
				tasksRun(moment)
					.filter(step => ranOn(step).includes(host!))
					.map(({task}) => ownName(task)),
			);
		},
	},
} as const satisfies Record<string, Measure>;

export type MeasureName = keyof typeof measures;
export type Query = {readonly measure: MeasureName; readonly subject?: string};

export const measureOf = (name: MeasureName): Measure => measures[name];
