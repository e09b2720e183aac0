import {cached} from '../../base/cached.js';
import {isDict, toText} from '../../template/convert.js';
import {identityKey} from '../../template/symbolic/constants.js';
import {leafTerm} from '../../template/symbolic/term.js';
import {unknownMember} from '../../template/symbolic/members.js';
import {Unknown, type Dict, type Value, type Variables} from '../../template/values.js';
import type {Slot} from '../play/slot.js';
import type {Evaluation} from '../task/execution.js';
import {factSource, unlistedFactsMark} from '../variables/facts.js';

/** The facts that modules set under names of their own, beside any that start with `ansible_`. */
const ownFacts = new Map([
	['ec2_elb', ['ec2_elbs']],
	['ec2_metadata_facts', []],
	['elb_instance', ['ec2_elbs']],
	['gather_facts', []],
	['getent', []],
	['hostname', []],
	['listen_ports_facts', ['tcp_listen', 'udp_listen']],
	['mount_facts', ['mount_points', 'aggregate_mounts']],
	['package_facts', ['packages']],
	['service_facts', ['services']],
	['setup', []],
	['win_disk_facts', []],
	['win_product_facts', []],
]);

export const setsFacts = (module: string): boolean =>
	ownFacts.has(module) || module.endsWith('_facts');

const bySlot = new WeakMap<Slot, Unknown>();

/** The facts that this task finds and no profile holds. Those that can change are new unknowns. */
export const unknownFactsOf = ({slot}: Evaluation): Unknown =>
	cached(bySlot, slot, () => {
		const leaf = leafTerm({id: `${identityKey(slot)} facts`, source: factSource, path: []});
		return new Unknown('fact', 'ansible_facts', leaf);
	});

/** The facts that become variables under their own names. `returned` are those the user gave. */
export function factsByOwnName(
	module: string,
	returned: Value | undefined,
	evaluation: Evaluation,
): Variables {
	const given: Dict = isDict(returned) ? returned : new Map();
	const unknown = (name: string) => {
		const {term} = unknownMember(unknownFactsOf(evaluation), name);
		return new Unknown(
			'fact',
			name,
			term.kind === 'leaf' ? leafTerm({...term, mayBeAbsent: false}) : term,
		);
	};

	const isUnlisted = setsFacts(module) && !ownFacts.has(module);
	return new Map<string, Value>([
		...(ownFacts.get(module) ?? []).map(name => [name, unknown(name)] as const),
		...(isUnlisted ? [[unlistedFactsMark, module] as const] : []),
		...[...given]
			.map(([name, value]) => [toText(name), value] as const)
			.filter(([name]) => !name.startsWith('ansible_')),
	]);
}
