import {parsePair} from '../../pairs/half.js';
import {productOf} from './group-names.js';
import type {Service} from './service.js';

/** Stopping one of these stops whatever runs in it. */
const containerRuntime = /^(?:docker|containerd|podman|crio|cri-o)(?:$|\.)/;

/**
 * Whether a drain, stop or restart takes a host out of one of the services that it belongs to.
 * Quorums often share their hosts: draining a Patroni node leaves the etcd member beside it
 * running, and restarting that member leaves Patroni serving.
 */
export function concerns(
	pair: string,
	service: Service,
	servicesOfHost: readonly Service[],
): boolean {
	const {family, detail} = parsePair(pair);
	const unit = family === 'service' ? detail : undefined;
	const isWholeHost =
		family === 'host' ||
		family === 'named' ||
		(family === 'service' && (!unit || containerRuntime.test(unit)));
	if (isWholeHost || service.isFleet) {
		return true;
	}

	const peers = servicesOfHost.filter(({isFleet}) => !isFleet);
	const product = productOf(unit ?? family);
	return product !== undefined && peers.some(peer => peer.product === product)
		? service.product === product
		: service.product === undefined || peers.every(peer => peer.product !== undefined);
}
