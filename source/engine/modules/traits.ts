import {cached} from '../../base/cached.js';
import {bareModuleName, isCommandModule} from '../../project/playbook/module-names.js';

/** What a module's documentation says of it, as far as a run depends on that. */
export type Traits = {
	/** Without its collection. */
	readonly name: string;
	readonly isCommand: boolean;
	/** It reports `ok`, never `changed`. */
	readonly isReadOnly: boolean;
	readonly supportsCheckMode: boolean;
	/** It renders the template that `src` names, on the controller. */
	readonly rendersFile: boolean;
	/** For a module that makes a request: the key of its result that holds the HTTP status. */
	readonly statusKey: string | undefined;
	/** The values of `rc` that it takes for success. */
	readonly passingCodes: readonly number[];
};

const oneOf = (names: string) => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

const readOnly = oneOf(`
	gather_facts getent pause read_csv setup slurp (win_)?find (win_)?uri (win_)?wait_for(_.*)?
	win_whoami win_file_version k8s_log bigip_wait (.*_)?ping (.*_)?stat .*_info .*_facts`);

const withoutCheckMode = oneOf('uri wait_for wait_for_connection tempfile');

const statusKeys = new Map([
	['uri', 'status'],
	['win_uri', 'status_code'],
	['get_url', 'status_code'],
]);

/** On Windows, 3010 and 1641 ask for a reboot. Robocopy's codes under 8 say what it copied. */
const passingCodes = new Map([
	['win_package', [0, 3010]],
	['win_chocolatey', [0, 1641, 3010]],
	['win_robocopy', [0, 1, 2, 3, 4, 5, 6, 7]],
]);

const known = new Map<string, Traits>();

export const traitsOf = (module: string): Traits =>
	known.get(module) ??
	cached(known, module, () => {
		const name = bareModuleName(module);
		const isCommand = isCommandModule(module);
		return {
			name,
			isCommand,
			isReadOnly: readOnly.test(name),
			supportsCheckMode: !isCommand && !withoutCheckMode.test(name),
			rendersFile: module === 'template' || name === 'win_template',
			statusKey: statusKeys.get(name),
			passingCodes: passingCodes.get(name) ?? [0],
		};
	});
