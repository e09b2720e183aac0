// Some variables are new in almost every run: the gathered facts hold the time, `groups` changes
// with any `group_by`, and `hostvars` with any task. What reads only a part of one, such as
// `ansible_facts.os_family`, reads a pseudo-variable for that part, so the memo still knows it.
import type {Host} from '../../project/project.js';
import {isDict, isList} from '../../template/convert.js';
import {OpenDict, type Value} from '../../template/values.js';
import type {Hostvars} from './hostvars.js';
import type {Precedence, Viewpoint} from './precedence.js';

/** No real variable starts with it. The kind of part follows, then its owner, then its name. */
const prefix = '?part ';
const shape = /^\?part (\w+) ([^\0]*)\0(.*)$/s;

/** The facts that playbooks branch on. None of them is a secret. */
const branchingFact =
	/^(?:distribution\w*|os_family|architecture|system|\w+_mgr|services|packages)$/;

/** A variable of another host: in `hostvars`, or with the task's own as a delegate has them. */
export type PeekKind = 'hostvars' | 'delegate';

export const isPartialRead = (name: string): boolean => name.startsWith(prefix);

export const isFactRead = (name: string): boolean => name.startsWith(`${prefix}ansible_facts `);

export const isPeek = (name: string): boolean =>
	name.startsWith(`${prefix}hostvars `) || name.startsWith(`${prefix}delegate `);

/** The pseudo-variable for a member of `ansible_facts` or `groups`, if it has one. */
export const memberVariable = (variable: string, member: string): string | undefined =>
	variable === 'groups' || branchingFact.test(member)
		? `${prefix}${variable} \0${member}`
		: undefined;

export const peekVariable = (kind: PeekKind, host: Host, name: string): string =>
	`${prefix}${kind} ${host.name}\0${name}`;

/** Reads such a pseudo-variable from the real ones. */
export function partialReader(
	pseudoVariable: string,
	precedence: Precedence,
): (viewpoint: Viewpoint) => Value | undefined {
	const [, kind, owner = '', name = ''] = shape.exec(pseudoVariable)!;
	switch (kind) {
		case 'hostvars': {
			return viewpoint => (precedence.read('hostvars', viewpoint) as Hostvars).asHeld(owner, name);
		}

		case 'delegate': {
			return viewpoint =>
				precedence.read(name, {...viewpoint, host: viewpoint.world.inventory.host(owner)});
		}

		case 'groups': {
			return viewpoint => {
				const groups = precedence.read('groups', viewpoint)!;
				const members = isDict(groups) ? groups.get(name) : undefined;
				return isList(members) ? viewpoint.world.program.interner.intern(members) : undefined;
			};
		}

		default: {
			return viewpoint => {
				const facts = precedence.read('ansible_facts', viewpoint);
				return facts instanceof OpenDict ? facts.get(name) : undefined;
			};
		}
	}
}
