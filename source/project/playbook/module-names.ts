/** A module's name without its collection: `win_shell` for `ansible.windows.win_shell`. */
export const bareModuleName = (module: string): string => module.slice(module.lastIndexOf('.') + 1);

const commandModules = new Set([
	'command',
	'expect',
	'raw',
	'script',
	'shell',
	'win_command',
	'win_shell',
]);

/** Whether the module runs a command line, and so returns `rc`, `stdout` and `stderr`. */
export const isCommandModule = (module: string): boolean =>
	commandModules.has(module.replace(/^ansible\.windows\./, ''));

/** Whether the module takes its command line as plain text in place of `key=value` arguments. */
export const isFreeForm = (module: string): boolean =>
	isCommandModule(module) && module !== 'expect';
