import {cached} from '../../base/cached.js';
import {toJson} from '../../template/convert.js';
import type {Dict, List} from '../../template/values.js';

const mostKept = 500;

/**
Gives equal lists and dicts one identity across the runs of a program, since the memo compares by
identity.
*/
export class Interner {
	private readonly byIdentity = new WeakMap<List | Dict, List | Dict>();
	private readonly byContent = new Map<string, List | Dict>();

	intern(value: List | Dict): List | Dict {
		return (
			this.byIdentity.get(value) ??
			cached(this.byIdentity, value, () => {
				if (this.byContent.size >= mostKept) {
					this.byContent.clear();
				}

				return cached(this.byContent, JSON.stringify(toJson(value)), () => value);
			})
		);
	}
}
