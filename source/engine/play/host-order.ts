import {exitCodes, InputError} from '../../base/input-error.js';
import {didYouMean} from '../../base/suggest.js';
import type {Setting} from '../../project/playbook.js';
import type {Host} from '../../project/project.js';
import {toText} from '../../template/convert.js';

const byName = (first: Host, second: Host) =>
	first.name < second.name ? -1 : Number(first.name > second.name);

/** Scatters ids in a fixed way, so that a shuffled run can be repeated. */
const scatter = ({id}: Host) => ((id + 1) * 0.618_033_988_75) % 1;

const orders = new Map<string, (hosts: readonly Host[]) => readonly Host[]>([
	['inventory', hosts => hosts],
	['reverse_inventory', hosts => hosts.toReversed()],
	['sorted', hosts => hosts.toSorted(byName)],
	['reverse_sorted', hosts => hosts.toSorted(byName).reverse()],
	['shuffle', hosts => hosts.toSorted((first, second) => scatter(first) - scatter(second))],
]);

export function inOrder(hosts: readonly Host[], order: Setting | undefined): readonly Host[] {
	const name = toText(order?.value ?? 'inventory');
	const sort = orders.get(name);
	if (!sort) {
		throw new InputError(`order cannot be "${name}".`, {
			at: order?.at,
			hint: didYouMean(name, orders.keys()) ?? `Use one of ${[...orders.keys()].join(', ')}.`,
			exitCode: exitCodes.badOption,
		});
	}

	return sort(hosts);
}
