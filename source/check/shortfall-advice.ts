import {formatNumber} from '../explain/words.js';
import {membersOf} from '../project/inventory/host-lists.js';
import type {Host} from '../project/project.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Advice, Incident} from './finding-rule.js';
import {hasDroppedOut} from './host-failures.js';
import {countBeforeNextPlay, countLosses} from './loss-guards.js';
import type {ShortfallHarm} from './shortfalls.js';

type Remedy = Omit<Advice, 'title'>;

const withSerial = (most: number): Remedy => ({
	fix:
		`Set serial: 1 on the play${most > 1 ? `, or at most ${formatNumber(most)}` : ''}. ` +
		'End each batch with a check that its hosts serve again.',
	catch:
		'The run takes longer, and run_once tasks then run once a batch. throttle or forks is no ' +
		'substitute: it goes on to the next host after a failure.',
});

const noneToSpare: Remedy = {
	fix: 'Add a host, or plan for the downtime. If it can do with fewer, say so with --min-serving.',
	catch: 'No order of updates helps, since the service needs every host that it has.',
};

const letFailureCount: Remedy = {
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

function remedyAfterLoss({run, harm}: Incident<ShortfallHarm>, spare: number): Remedy {
	const {batch} = harm.step!;
	const moment = run.at(harm.level.position);
	const host = harm.lost.find(host => hasDroppedOut(moment, host));
	if (!host) {
		const isInherited = run.inherited.some(({host}) => host && harm.lost.includes(host));
		return isInherited ? askTheService : letFailureCount;
	}

	const lostIn = run.events.hostFailures.get(host)!.at(0)!.step.batch;
	if (lostIn.index === batch.index) {
		return withSerial(spare);
	}

	return membersOf(batch.play.hosts).has(host) ? countLosses : countBeforeNextPlay;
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
		return {title: `${outcome}: too many hosts are out at once`, ...withSerial(spare)};
	}

	const cause = isBadRelease(run, harm.lost)
		? 'a bad release rolls through it'
		: 'the rollout goes on after a host is lost';
	return {title: `${outcome}: ${cause}`, ...remedyAfterLoss(incident, spare)};
}
