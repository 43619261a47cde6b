"""Who may use each address, by its name. A new address fails the tests until it is listed here."""

VISITORS = ("stranger", "crowdworker", "outsider", "annotator", "researcher", "owner", "admin")
"""A crowdworker came by a link. An outsider owns another study; the next three are on the team."""

ANYONE = set(VISITORS)
SIGNED_IN = ANYONE - {"stranger", "crowdworker"}
ADMIN = {"admin"}
OWNER = ADMIN | {"owner"}
RESEARCHER = OWNER | {"researcher"}
TEAM = RESEARCHER | {"annotator"}
CREATOR = RESEARCHER | {"outsider"}
CROWDWORKER = {"crowdworker"}

# Who may read, who may write, and the addresses. The jobs, audits and tokens are the owner's.
_TABLE = (
    (
        ANYONE,
        ANYONE,
        """sign-in sign-out healthz readyz
        join open-link from-prolific invitation reset-password""",
    ),
    (
        CROWDWORKER,
        CROWDWORKER,
        """annotate annotate-consent annotate-test annotate-finish annotate-resume feedback withdraw
        own-link
        api-next api-vote api-skip api-flag api-step api-consent api-test api-finish""",
    ),
    (SIGNED_IN, SIGNED_IN, "studies account api-tokens api-schema api-docs"),
    (SIGNED_IN, CREATOR, "api-studies"),
    (CREATOR, CREATOR, "new-study load-study api-load-study audit api-audits"),
    (CREATOR, ADMIN, "api-endpoints api-endpoint"),
    (TEAM, TEAM, "annotate-as-member"),
    (
        RESEARCHER,
        RESEARCHER,
        """study items item jobs job-progress preview clone save-study export export-file
        quality consensus review review-item bot grading grading-run download-grader
        training training-run download-training report report-answers report-keep snapshot-answers
        topics topic-run topic-items topic-file compare compare-answers trend trend-answers
        api-clone api-adjudication api-gradings api-trainings api-ask-trained api-blind-study
        consistency consistency-run personas persona export-persona api-consistency api-personas
        api-persona api-snapshots api-topics api-topic-comparison api-trained-bot
        api-judge-cost""",
    ),
    (
        RESEARCHER,
        OWNER,
        """job design design-test design-test-item design-task design-yaml design-topic
        design-question annotator checks bots report-snapshot plan
        api-study api-progress api-items api-jobs api-job api-design api-proposals api-save-study
        api-export api-quality api-bots api-bot api-runs api-saved-grader api-predictions
        api-training api-saved-training api-report api-report-answers api-snapshot
        probes api-consistency-run api-findings api-probes api-export-persona
        api-snapshot-answers api-plan api-samples api-topic-run api-topic-predictions
        api-use-judge api-sample-goal api-grading""",
    ),
    (
        OWNER,
        OWNER,
        """study-status settings annotators new-link import import-template import-preview
        team member revoke-invite log archive open-link-settings prolific-link-settings prolific
        crowd payments erase remove-check builtin-questions generate remove-bot delete-training
        topic-delete audit-answers audit-report audit-delete audit-file
        api-study-status api-annotators api-new-link api-job-cancel api-job-resume api-import
        api-import-preview api-members api-member api-invites api-invite api-log api-archive
        api-deletion api-open-link api-prolific-link api-exclusion api-checks api-check api-aside
        api-pace api-payments api-feedback api-erase api-generate api-builtin-questions
        consistency-to-people remove-probe give-persona remove-persona api-consistency-to-people
        api-probe api-paraphrase api-ask-probes api-give-persona api-audit api-audit-sample
        edit-item correct-items api-edit-items api-items-aside api-delete-items undo-import
        api-imports api-undo-import
        use-judge delete-judge compare-draw""",
    ),
    (
        OWNER,
        ADMIN,
        """api-prolific api-prolific-cost api-prolific-publish api-prolific-transition
        api-submissions api-approve api-return api-bonuses api-bonuses-gift api-bonuses-owed
        api-bonuses-unpaid api-bonuses-pay api-prolific-places api-part-paid""",
    ),
    ({"owner"}, {"owner"}, "revoke-token api-token"),
    (ADMIN, ADMIN, "people endpoints endpoint metrics admin:index"),
    (ADMIN, ADMIN, "try-endpoint api-try-endpoint"),
    (ADMIN, ADMIN, "prolific-offer prolific-places prolific-act prolific-connect"),
)

RULES = {name: (read, write) for read, write, names in _TABLE for name in names.split()}

OWNER_DELETES = {"api-persona"}
"""Researchers may write these, but not delete them."""
