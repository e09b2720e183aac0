import {expect, test} from 'vitest';
import {displayOf, fatalRollout, frame, open, press} from '../helpers/screen.js';

const site = `- hosts: web
  gather_facts: false
  vars:
    port: 8080
    db_password: SECRET-variable
    tokens:
      first: SECRET-nested
    ansible_become_password: SECRET-become
    key: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      5345435245543132333435363738393031323334
      6162
  tasks:
    - name: Use the port
      command: open {{ port }}
    - name: Log in
      command: login SECRET-free-form {{ db_password }} {{ tokens.first }}
      no_log: true
      when: false
    - name: Write it
      copy:
        content: |
          name: SECRET-block
        dest: /etc/SECRET-path
      environment: {TOKEN: SECRET-environment}
      no_log: true
    - {name: Inline, shell: SECRET-flow, no_log: true}
    - no_log: true
      block:
        - shell: SECRET-inherited
    - name: Last
      ping:
- hosts: web
  gather_facts: false
  no_log: true
  tasks:
    - shell: SECRET-play
`;

test.each([
	['LF', site],
	['CRLF', site.replaceAll('\n', '\r\n')],
	['U+2028', site.replaceAll('\n', '\u2028')],
])('no view shows vaulted text or what no_log hides (%s)', async (_, text) => {
	const session = await open({files: {...fatalRollout, 'site.yml': text}});
	const display = displayOf('200x60');
	for (const keys of ['2', 'n n n 2', 'G 2', 'G 5', 'n n f G Enter', 't', 'F', 'd', 'a']) {
		expect(frame(press(session, keys), display)).not.toMatch(/SECRET|53454352|6162|AES256/);
	}

	expect(frame(press(session, '2'), display)).toMatch(
		/port: 8080.*open {{ port }}.*name: Log in.*command: \*{8}.*when: false.*name: Last/s,
	);
});
