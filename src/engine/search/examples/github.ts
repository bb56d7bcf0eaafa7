export const GITHUB = {
  CREATE_AN_ISSUE:
    'file a bug report; open an issue in the repo; report a bug; create a new issue; ' +
    'log a feature request on the repository; raise an issue; submit a bug to the maintainers; ' +
    'open a ticket; track this problem in the repo; write up a crash or error for the developers; ' +
    'suggest a feature',
  GET_AN_ISSUE:
    'show the issue; what is the issue about; read issue number; ' +
    'get the details of an issue in the repo; is the issue still open; pull up the issue; ' +
    'summarize the issue',
  UPDATE_AN_ISSUE:
    'edit the issue; reopen the issue; change the title of the issue; update the issue description; ' +
    'set the milestone of an issue; rename an issue',
  CLOSE_ISSUE:
    'close the issue; mark the issue as not planned; close it as a duplicate; ' +
    'resolve the issue in the repo; the issue is fixed; shut an issue that is no longer relevant',
  ADD_ASSIGNEES_TO_AN_ISSUE:
    'assign the issue to someone; assign me to the pr; make someone the assignee; ' +
    'I will take the issue myself; hand the issue to a developer',
  REMOVE_ASSIGNEES_FROM_AN_ISSUE: 'unassign someone from the issue; take me off the issue',
  LIST_REPOSITORY_ISSUES:
    'list open issues in the repo; what bugs are open; show the issues with a label; ' +
    'how many issues does the repo have; recent issues; which issues were closed; get all issues; ' +
    'what is outstanding in the issue tracker; unresolved bugs',
  LIST_ISSUES_ASSIGNED_TO_THE_AUTHENTICATED_USER:
    'what issues are assigned to me; show my issues across repos; what is on my plate',
  CREATE_AN_ISSUE_COMMENT:
    'comment on the issue; leave a comment on the pr; reply on the issue; ' +
    'add a note to the pull request; post an update on the issue; respond to the issue; ' +
    'thank the author on the pr; tell the reporter on the issue; chime in on the issue; ' +
    'ask a question on the pr',
  LIST_ISSUE_COMMENTS:
    'read the comments on the issue; what did people say on the issue; show the discussion on the pr; ' +
    'summarize the issue thread; what are people saying on the issue; latest replies on the issue',
  UPDATE_AN_ISSUE_COMMENT: 'edit my comment on the issue; fix my comment on the pr',
  DELETE_ISSUE_COMMENT: 'delete my comment on the issue; remove a comment from the pr',
  ADD_LABELS_TO_AN_ISSUE:
    'label the issue as a bug; add a label to the pr; tag the issue; put a label on the issue',
  REMOVE_A_LABEL_FROM_AN_ISSUE: 'remove the label from the issue; take a label off the pr',
  LIST_LABELS_FOR_A_REPOSITORY: 'what labels does the repo have',
  CREATE_A_LABEL: 'make a new label in the repo; add a label to the repository',
  LIST_MILESTONES: 'what milestones are there; when is the milestone due',
  CREATE_A_MILESTONE: 'add a milestone to the repo',
  CREATE_A_PULL_REQUEST:
    'open a pr; create a pull request from my branch into main; submit my changes for review; ' +
    'raise a draft pr; put up a pr; propose merging a branch; send the branch up for review; ' +
    'turn the branch into a pr; contribute my fix upstream',
  GET_A_PULL_REQUEST:
    'show the pr; what is the status of the pull request; is the pr mergeable; ' +
    'does it have merge conflicts; has the pr been merged; get details of the pr; who opened the pr',
  LIST_PULL_REQUESTS:
    'list open prs; what pull requests are open in the repo; show recently merged prs; ' +
    'how many prs are pending',
  UPDATE_A_PULL_REQUEST:
    'edit the pr description; change the title of the pull request; reopen the pr; ' +
    'retarget the pr to another base branch',
  CLOSE_PULL_REQUEST: 'close the pr; abandon the pull request without merging',
  MERGE_A_PULL_REQUEST:
    'merge the pr; squash and merge; land the pull request into main; ship it; ' +
    'add the approved pr to main or master; rebase and merge it',
  LIST_PULL_REQUESTS_FILES:
    'which files changed in the pr; what does the pull request touch; list modified files',
  GET_PULL_REQUEST_DIFF:
    'show the diff of the pr; get the code changes in the pull request; what changed in the pr',
  LIST_COMMITS_ON_A_PULL_REQUEST: 'what commits are in the pr',
  REQUEST_REVIEWERS_FOR_A_PULL_REQUEST:
    'ask someone to review the pr; request a review from someone; add a reviewer; assign reviewers; ' +
    'get someone to look at my pull request; add someone to the pr; I need a review of my pr',
  CREATE_A_REVIEW_FOR_A_PULL_REQUEST:
    'approve the pr; request changes on the pull request; submit a code review; review the pr; ' +
    'give it an lgtm; sign off on the pr; reject or block the pr; ask for changes on the pr',
  LIST_REVIEWS_FOR_A_PULL_REQUEST:
    'who approved the pr; has the pull request been reviewed; does it have approvals',
  LIST_REVIEW_COMMENTS_ON_A_PULL_REQUEST:
    'what feedback did reviewers leave; show the inline comments on the pr; ' +
    'read the code review comments',
  CREATE_A_REVIEW_COMMENT_FOR_A_PULL_REQUEST: 'comment on a line of the diff; leave an inline comment',
  CREATE_A_REPLY_FOR_A_REVIEW_COMMENT: "reply to the review comment; answer the reviewer's question",
  GET_A_REPOSITORY:
    'get info about the repo; how many stars does the repo have; what is the default branch; ' +
    'what license or language does the repository use; how popular is the repo',
  LIST_REPOSITORIES_FOR_THE_AUTHENTICATED_USER:
    'list my repos; what repositories do I have; show my private repos; which repos can I access',
  LIST_ORGANIZATION_REPOSITORIES: 'list the repos in our org; what repositories does the company have',
  CREATE_A_REPOSITORY_FOR_THE_AUTHENTICATED_USER:
    'create a repo; make a new private repository; start a fresh repo for a project',
  CREATE_A_FORK: 'fork the repo; make my own copy of a repository',
  GET_REPOSITORY_CONTENT:
    'read a file in the repo; show the contents of the file; what is in the folder; ' +
    'open a source file on a branch; list files in a directory of the repo; ' +
    'get the file from the repository; what is inside the dockerfile or config; ' +
    'show the source code of the file; view the file on a branch',
  GET_A_REPOSITORY_README: 'show the readme; what does the readme say',
  GET_A_TREE: 'show the file tree; list every file in the repo; what is the folder structure of the codebase',
  CREATE_OR_UPDATE_FILE_CONTENTS:
    'commit a file; edit a file in the repo; update the readme; add a new file to the repository; ' +
    'push a change to a file; write a file on a branch; fix a typo in the file; ' +
    'correct a line in the file; save this to the repo as a file; change the config in the repo',
  DELETE_A_FILE: 'delete a file from the repo; remove the file from the branch',
  COMMIT_MULTIPLE_FILES: 'push several files in one commit; commit these changes to a branch; push my code',
  LIST_COMMITS:
    'show recent commits; what was pushed to main; get the commit history; git log; ' +
    'who last changed the file; what did someone commit this week; latest changes in the repo; ' +
    'who touched the file last; what landed on the branch recently',
  GET_A_COMMIT: 'show the commit; what changed in commit sha; get the diff of a commit',
  COMPARE_TWO_COMMITS:
    'compare two branches; what changed between two tags; diff my branch against main; ' +
    'how far ahead or behind is the branch; what is the difference between releases',
  LIST_BRANCHES: 'what branches exist; show the branches of the repo',
  GET_A_BRANCH: 'is the branch protected; get the head of a branch',
  CREATE_BRANCH: 'make a new branch; branch off main; cut a feature branch; start a branch from main',
  CREATE_A_REFERENCE: 'create a git tag; tag a commit',
  DELETE_A_REFERENCE:
    'delete the branch; remove a merged branch; delete a git tag; clean up a stale branch; ' +
    'prune old branches',
  LIST_REPOSITORY_TAGS: 'what tags does the repo have; list git tags',
  LIST_RELEASES: 'show all releases; what versions were published',
  GET_THE_LATEST_RELEASE:
    'what is the latest version; get the newest release; when was the last release; most recent release',
  CREATE_A_RELEASE: 'publish a release; cut a new release; release a new version; draft a release',
  GENERATE_RELEASE_NOTES: 'write the changelog; generate notes for the next release',
  LIST_REPOSITORY_WORKFLOWS: 'what workflows does the repo have; list the actions pipelines',
  CREATE_A_WORKFLOW_DISPATCH_EVENT:
    'trigger the workflow; run the deploy workflow; kick off a ci pipeline; start an action manually',
  RE_RUN_A_WORKFLOW: 'rerun the workflow; restart the build; run ci again; give the build another try',
  RE_RUN_FAILED_JOBS_FROM_A_WORKFLOW_RUN:
    'rerun the failed jobs; retry the flaky tests; retry failing checks',
  CANCEL_WORKFLOW_RUN: 'cancel the workflow run; stop the running build',
  LIST_WORKFLOW_RUNS_FOR_A_REPOSITORY:
    'did the build pass; show recent ci runs; is ci green on main; which workflow runs failed; ' +
    'check the status of the actions; is the build broken',
  GET_A_WORKFLOW_RUN: 'has the run finished; get the status of a workflow run',
  LIST_JOBS_FOR_A_WORKFLOW_RUN: 'which job failed; which step of the run broke',
  DOWNLOAD_JOB_LOGS_FOR_A_WORKFLOW_RUN:
    'why did the build fail; get the ci logs; show the output of the failed job; why is the job red; ' +
    'what error broke the tests',
  LIST_CHECK_RUNS_FOR_A_REF:
    'are the checks passing on the pr; did tests pass on this commit; show status checks',
  SEARCH_ISSUES_AND_PULL_REQUESTS:
    'search for issues; find an issue that mentions an error; has anyone reported this bug; ' +
    'look for duplicate issues; is there an existing issue; was this already reported; ' +
    'is it a known problem',
  SEARCH_CODE:
    'search the code; find where a function is defined; where is it used in the codebase; ' +
    'grep the repo for a string; which files call a method; find usages; which files use or import it; ' +
    'find references to a name in our repos; where is it implemented',
  SEARCH_REPOSITORIES:
    'search for repos; find open source projects; look for a library; ' +
    'is there an open source tool for it',
  SEARCH_USERS: 'find a developer; search for users',
  FIND_PULL_REQUESTS:
    'which prs are waiting for my review; find my open pull requests; prs by an author; ' +
    'what prs did someone open; search pull requests',
  FIND_REPOSITORIES: 'find popular repos in a language; most starred repositories on a topic; trending repos',
  CREATE_A_GIST: 'save this snippet as a gist; share code in a gist',
  LIST_GISTS_FOR_THE_AUTHENTICATED_USER: 'show my gists',
  LIST_NOTIFICATIONS: 'check my notifications; any new notifications',
  MARK_NOTIFICATIONS_AS_READ: 'clear my notifications',
  STAR_A_REPOSITORY_FOR_THE_AUTHENTICATED_USER: 'star the repo; give the repository a star',
  UNSTAR_REPOSITORY: 'unstar the repo; remove my star',
  LIST_REPOSITORIES_STARRED_BY_THE_AUTHENTICATED_USER: 'which repos have I starred; show my stars',
  LIST_STARGAZERS: 'who starred the repo',
  LIST_REPOSITORY_COLLABORATORS:
    'who has access to the repo; who can push; who can write to the repo; ' +
    'who are the admins of the repo',
  ADD_A_REPOSITORY_COLLABORATOR:
    'give someone access to the repo; add someone to the repository; invite a collaborator; ' +
    'grant write access; onboard someone to the repo with admin rights; make someone a maintainer',
  REMOVE_A_REPOSITORY_COLLABORATOR: "revoke someone's access to the repo; remove someone from the repository",
  LIST_REPOSITORY_CONTRIBUTORS: 'who contributes the most; top contributors; who has worked on the repo',
  GET_THE_AUTHENTICATED_USER: 'who am I; what is my username; which account is connected; show my profile',
  GET_A_USER: "look up someone's profile; who is this user; how many followers does someone have",
};
