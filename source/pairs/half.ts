import type {Effect} from '../engine/index.js';

/** What a pair acts on. `named` is a step known only by its name or by the user's mark. */
export const families = {
	named: {affects: 'serving', label: 'service'},
	haproxy: {affects: 'serving', label: 'haproxy'},
	netscaler: {affects: 'serving', label: 'NetScaler'},
	f5: {affects: 'serving', label: 'the F5 pool'},
	aws: {affects: 'serving', label: 'the AWS load balancer'},
	kubernetes: {affects: 'serving', label: 'Kubernetes scheduling'},
	consul: {affects: 'serving', label: 'Consul'},
	cassandra: {affects: 'serving', label: 'the Cassandra ring'},
	rabbitmq: {affects: 'serving', label: 'the RabbitMQ cluster'},
	service: {affects: 'serving', label: 'a stopped service'},
	alerts: {affects: 'guard', label: 'alerts'},
	ceph: {affects: 'fleet-guard', label: 'Ceph'},
	shards: {affects: 'fleet-guard', label: 'shard allocation'},
	patroni: {affects: 'fleet-guard', label: 'Patroni failover'},
} as const satisfies Record<string, {affects: Effect['affects']; label: string}>;

export type Family = keyof typeof families;

/** Half of a pair, as read from a task. */
export type Half = {
	readonly family: Family;
	readonly direction: Effect['direction'];
	/** Which of the family it is: a backend, a service, a flag. */
	readonly detail?: string;
	/** A service that is disabled as well as stopped. */
	readonly isRetired?: boolean;
	/** Words among its arguments that may name the host that it acts on. */
	readonly subjects?: ReadonlyArray<string | undefined>;
};

/** What stands beside its task in a list. */
export const pairMark = ({affects, direction}: Pick<Effect, 'affects' | 'direction'>): string =>
	affects === 'serving' ? direction : `guard ${direction === 'out' ? 'off' : 'on'}`;

export const pairKey = ({family, detail}: Half): string =>
	detail ? `${family}:${detail}` : family;

export function parsePair(pair: string): Pick<Half, 'family' | 'detail'> {
	const [family, ...rest] = pair.split(':');
	return {family: family as Family, detail: rest.join(':') || undefined};
}

/** A step known by name pairs with any balancer's, but neither stops nor starts a service. */
export function canClose(back: Family, out: Family): boolean {
	const isBalancer = (family: Family) =>
		family !== 'service' && families[family].affects === 'serving';
	return (
		back === out || ((back === 'named' || out === 'named') && isBalancer(back) && isBalancer(out))
	);
}

export function closes(back: Effect, out: Effect): boolean {
	const giver = parsePair(back.pair);
	const taker = parsePair(out.pair);
	const isOtherOfFamily =
		giver.family === taker.family && giver.detail && taker.detail && giver.detail !== taker.detail;
	return canClose(giver.family, taker.family) && !isOtherOfFamily;
}

export function pairLabel({family, detail}: Pick<Half, 'family' | 'detail'>): string {
	if (detail && family === 'service') {
		return `the ${detail} service`;
	}

	return detail && family === 'ceph' ? `Ceph ${detail}` : families[family].label;
}
