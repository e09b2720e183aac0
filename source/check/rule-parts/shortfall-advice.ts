import type {Step} from '../../engine/index.js';
import {asTyped} from '../../explain/command-line.js';
import {joinSentences} from '../../explain/words.js';
import {noFailureBudget, smallerBatches, throttle} from '../../mends/keywords.js';
import {checkSpare, stopAfterLoss, stopBeforeNextPlay} from '../../mends/loss-guards.js';
import {offering} from '../../mends/mend.js';
import {membersOf} from '../../project/inventory/host-lists.js';
import type {Host} from '../../project/project.js';
import type {Service} from '../../timeline/services/service.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {Advice, Incident} from '../finding-rule.js';
import {hasDroppedOut} from './host-failures.js';
import {letFailureShow, oneAtATime} from './mend-places.js';
import type {ShortfallHarm} from './shortfalls.js';

type Remedy = Omit<Advice, 'title'>;

/** A fleet of this size would take too long with one host to a batch. */
const largeFleet = 20;

const ownPlay: Remedy = {
	fix:
		'Restart these hosts in a play of their own, with serial: 1 and a check that each serves ' +
		'again, and not by delegation.',
	catch: 'serial on this play is no help: each of its batches would restart them all.',
};

/** A play with no serial and no drain may be the one that installs the service. */
const ifSettingUp = ({name, isQuorum}: Service) =>
	joinSentences([
		isQuorum &&
			'A new cluster may need all its members at once: then give the restart a later play.',
		`If it may go down, as on a first install, say so with ${asTyped(['--min-serving', `${name}=0`])}.`,
	]);

const actsOnOthers = ({hosts, outcomes}: Step) =>
	outcomes.some(({delegates}, index) => delegates?.some(other => other !== hosts[index]));

function withSerial({run, harm: {level, step}}: Incident<ShortfallHarm>, spare: number): Remedy {
	const {batch, task} = step!;
	if (task.loop && run.pairs.restartsOf(task).length > 0 && actsOnOthers(step!)) {
		return ownPlay;
	}

	const {service} = level;
	const {hosts, isQuorum, floor} = service;
	// A batch that this service can spare may hold the whole of a smaller one.
	const isAlone = run.services.every(
		other => other === service || !other.hosts.some(host => membersOf(batch.play.hosts).has(host)),
	);
	const isLarge = hosts.length >= largeFleet && spare >= hosts.length / 5;
	const tenth = isAlone && isLarge && !isQuorum ? [smallerBatches(batch.play, '10%')] : [];
	// One host keeps a service up, but only the user knows how many its load takes.
	const most = isAlone && floor !== undefined ? spare : 1;
	const [first, ...others] = [...tenth, smallerBatches(batch.play, 1, most)];
	const remedy = offering(
		first,
		...others,
		level.restarting.length > 0 ? throttle(task) : undefined,
	);
	const maySetUp = !run.pairs.rolls(batch.play.play) && floor === undefined;
	return maySetUp ? {...remedy, catch: `${remedy.catch} ${ifSettingUp(service)}`} : remedy;
}

const noneToSpare: Remedy = {
	fix: 'Add a host, or plan for the downtime. If it can do with fewer, say so with --min-serving.',
	catch: 'No order of updates helps, since the service needs every host that it has.',
};

const backOrFailed: Remedy = {
	fix:
		'See that each host is either back or failed when its batch ends: a return step that is ' +
		'missing or skipped, an end_host or an ignored failure leaves it neither. With serial: 1, a ' +
		'failure stops the run.',
	catch: 'With larger batches it takes a stop policy, which can strand batch-mates.',
};

const askTheService: Remedy = {
	fix:
		'Return the hosts that are out before the run. Ahead of each drain or restart, ask the pool ' +
		'or the cluster how many hosts serve, and fail unless it can spare the batch.',
	catch: 'Ansible cannot tell by itself that a host was out before the run began.',
};

function remedyAfterLoss(incident: Incident<ShortfallHarm>, spare: number): Remedy {
	const {run, harm} = incident;
	const {batch} = harm.step!;
	const moment = run.at(harm.level.position);
	const host = harm.lost.find(host => hasDroppedOut(moment, host));
	if (!host) {
		const isInherited = run.inherited.some(({host}) => host && harm.lost.includes(host));
		return isInherited
			? askTheService
			: {...backOrFailed, mends: letFailureShow(run, backOrFailed)};
	}

	const lostIn = run.events.hostFailures.get(host)!.at(0)!.step.batch;
	if (lostIn.index === batch.index) {
		return withSerial(incident, spare);
	}

	if (!membersOf(batch.play.hosts).has(host)) {
		return offering(stopBeforeNextPlay(lostIn.play));
	}

	// A service that needs only one host would be rolled down to its last, so that stops at once.
	const {play} = batch;
	const {service} = harm.level;
	const needed = service.hosts.length - spare;
	const hasPolicy = play.anyErrorsFatal || play.maxFailPercentage !== undefined;
	const guard = stopAfterLoss(play);
	const others = [hasPolicy ? undefined : noFailureBudget(play), oneAtATime(play)];
	return needed > 1 && spare > 1
		? offering(checkSpare(play, service, needed), guard, ...others)
		: offering(guard, ...others);
}

/** Whether one task was made to fail on more than one of the hosts. */
function isBadRelease({steps}: Timeline, hosts: readonly Host[]): boolean {
	const failed = steps
		.filter(({fired}) => fired.length > 0)
		.flatMap(step => step.hosts.filter((_, index) => step.outcomes[index]!.fault?.kind === 'fail'));
	return new Set(failed.filter(host => membersOf(hosts).has(host))).size > 1;
}

/** `outcome` opens the title, as in "web goes down". */
export function adviseOnShortfall(
	incident: Incident<ShortfallHarm>,
	outcome: string,
	needed: number,
): Advice {
	const {run, harm} = incident;
	const spare = harm.level.service.hosts.length - needed;
	if (spare <= 0) {
		return {title: `${outcome}: it has no host to spare`, ...noneToSpare};
	}

	if (harm.reason === 'at-once') {
		return {title: `${outcome}: too many hosts are out at once`, ...withSerial(incident, spare)};
	}

	const cause = isBadRelease(run, harm.lost)
		? 'a bad release rolls through it'
		: 'the rollout goes on after a host is lost';
	return {title: `${outcome}: ${cause}`, ...remedyAfterLoss(incident, spare)};
}
