import {LimitError, limits} from '../../base/limits.js';

/**
 * The groups that list a host, as a linked chain. Hosts in the same groups share one object, so
 * whatever is worked out from their groups is worked out once.
 */
export class Membership {
	/** Whether any of them is a group of the user's. */
	readonly isGrouped: boolean;
	private readonly length: number;
	private extensions?: Map<string, Membership>;

	constructor(
		private readonly group?: string,
		private readonly rest?: Membership,
	) {
		this.isGrouped =
			rest !== undefined && (rest.isGrouped || (group !== 'all' && group !== 'ungrouped'));
		this.length = rest ? rest.length + 1 : 0;
		if (this.length > limits.groupsOfHost) {
			throw new LimitError(`A host is in more than the limit of ${limits.groupsOfHost} groups.`);
		}
	}

	get groups(): string[] {
		const groups = this.rest?.groups ?? [];
		if (this.group !== undefined) {
			groups.push(this.group);
		}

		return groups;
	}

	/** Itself, where the group is already among them. */
	with(group: string): Membership {
		this.extensions ??= new Map();
		let extension = this.extensions.get(group);
		if (!extension) {
			extension = this.groups.includes(group) ? this : new Membership(group, this);
			this.extensions.set(group, extension);
		}

		return extension;
	}
}
